import { describe, expect, test } from 'vitest';
import { facesOf, pointsOf } from '../support/meshes.js';
import {
  BLUE,
  brick,
  CORNERS,
  cornersOf,
  GREEN,
  load,
  ply,
  plyOf,
  pngOf,
  RED,
  refusal,
  rowsAtCorners,
  texelOf,
  XYZ,
} from './support.js';

const SQUARE = [
  [0, 0, 0],
  [1, 0, 0],
  [1, 1, 0],
  [0, 1, 0],
];
const rgb = (type) => ['red', 'green', 'blue'].map((channel) => `${type} ${channel}`);
const areasOf = (mesh) =>
  cornersOf(mesh).map(([a, b, c]) => ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2);

describe.each(['ascii', 'binary_little_endian', 'binary_big_endian'])('%s', (encoding) => {
  const square = (properties, rows) =>
    ply(encoding, [
      ['vertex', [...XYZ, ...properties], SQUARE.map((point) => [...point, ...rows])],
      ['face', [CORNERS], [[[0, 1, 2, 3]]]],
    ]);

  test('faces first, among unknown elements and properties, with trailing bytes', async () => {
    const file = ply(
      encoding,
      [
        ['camera', ['list int double lens', 'uchar id'], [[[1.5, 2.5], 7]]],
        ['face', ['ushort flags', 'list ushort ushort vertex_index'], facesOf(brick).map((face) => [9, face])],
        [
          'vertex',
          ['double z', 'float nx', 'double x', 'float y'],
          pointsOf(brick).map(([x, y, z]) => [z, Number.NaN, x, y]),
        ],
      ],
      'comment not the end_header',
    );
    expect(await load(Buffer.concat([file, Buffer.from('\n\0\0')]))).toEqual(brick);
  });

  test.each(['\r\n', '\r'])('a header whose lines end in %j', async (end) => {
    const text = plyOf(brick, encoding).toString('latin1');
    const file = text.replace(/^.*end_header\n/s, (header) => header.replaceAll('\n', end));
    expect(await load(Buffer.from(file, 'latin1'))).toEqual(brick);
  });

  test('a concave pentagon is covered once', async () => {
    const points = [
      [4, 4, 0],
      [2, 1, 0],
      [0, 4, 0],
      [0, 0, 0],
      [4, 0, 0],
    ];
    const areas = areasOf(
      await load(
        ply(encoding, [
          ['vertex', XYZ, points],
          ['face', [CORNERS], [[[0, 1, 2, 3, 4]]]],
        ]),
      ),
    );
    expect(areas.filter((area) => area > 0).length).toBe(3);
    expect(areas.reduce((sum, area) => sum + area)).toBe(10);
  });

  test('strips keep one winding', async () => {
    const strips = ['tristrips', ['list int int vertex_indices'], [[[0, 1, 3, 2, -1, 0, 1, 2]]]];
    expect(areasOf(await load(ply(encoding, [['vertex', XYZ, SQUARE], strips])))).toEqual([0.5, 0.5, 0.5]);
  });

  test.each([
    ['uchar', [255, 51, 0]],
    ['ushort', [65535, 13107, 0]],
    ['float', [1, 0.2, 0]],
    ['float', [255, 51, 0]],
  ])('vertex colours as %s %j', async (type, color) => {
    expect(rowsAtCorners(await load(square(rgb(type), color)), 'colors', 4)).toEqual(Array(6).fill([255, 51, 0, 255]));
  });

  test('vertex uvs count v from the top', async () => {
    expect(rowsAtCorners(await load(square(['float s', 'float t'], [0.5, 0.25])), 'uvs', 2)[0]).toEqual([0.5, 0.75]);
  });

  test('colours and uvs of faces do not bleed over shared vertices', async () => {
    const faces = [
      [[0, 1, 2], [0.6, 0.6, 0.9, 0.6, 0.9, 0.9], 255, 0, 0],
      [[0, 2, 3], [0.1, 0.1, 0.4, 0.4, 0.1, 0.4], 0, 0, 255],
    ];
    const elements = [
      ['vertex', XYZ, SQUARE],
      ['face', [CORNERS, 'list uchar float texcoord', ...rgb('uchar')], faces],
    ];
    const mesh = await load(ply(encoding, elements, 'comment TextureFile My Skin.png'), { 'My Skin.png': pngOf() });
    expect(rowsAtCorners(mesh, 'colors', 4)).toEqual([RED, RED, RED, BLUE, BLUE, BLUE]);
    expect([texelOf(mesh, 0), texelOf(mesh, 1)]).toEqual([GREEN, BLUE]);
    expect(areasOf(mesh)).toEqual([0.5, 0.5]);
  });

  const whole = plyOf(brick, encoding);
  const edited = (from, to) => Buffer.from(whole.toString('latin1').replace(from, to), 'latin1');
  test.each([
    [/cut short/, whole.subarray(0, -5)],
    [/no "end_header"/, whole.subarray(0, 60)],
    [/4000000000 of "vertex".*too small/, edited('vertex 8', 'vertex 4000000000')],
    [/only points/, edited('face 12', 'face 0')],
    [/line 5: "quad" is not a PLY type/, edited('float x', 'quad x')],
    [/lack x, y or z/, edited('float x', 'float w')],
    [/vertex 1 has the coordinate NaN/, plyOf({ ...brick, positions: brick.positions.with(4, Number.NaN) }, encoding)],
    [/face 1 uses vertex 8/, plyOf({ ...brick, indices: brick.indices.with(4, 8) }, encoding)],
  ])('refuses: %s', async (cause, content) => {
    await expect(load(content)).rejects.toMatchObject(refusal('invalid-file', cause));
  });
});

test('text with a BOM, tabs and blank lines, or in UTF-16', async () => {
  const text = `\ufeff${String(plyOf(brick, 'ascii')).replaceAll(' ', '\t').replaceAll('\n', '\r\n\r\n')}`;
  expect(await load(text)).toEqual(brick);
  expect(await load(Buffer.from(text, 'utf16le'))).toEqual(brick);
});

test('a line that lacks a value does not shift the rest', async () => {
  const text = String(plyOf(brick, 'ascii')).replace('-1.5 0 0.25', '-1.5 0');
  await expect(load(text)).rejects.toMatchObject(refusal('invalid-file', /line 12: the line before has too few/));
});
