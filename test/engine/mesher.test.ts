import { field, terrains } from 'karst';
import { describe, expect, test } from 'vitest';
import { beyond, distanceBetween, expectSound, verticesOf, volumeOf } from '../support/surface.js';
import { at, dig, HILLS, look, mesher, ORIGIN, openWorld } from '../support/worlds.js';

const { x, y, z, add, sub, mul, abs, floor, max, select, simplex3 } = field;
const cube = (center, side) => field.box({ center, size: at(side, side, side) });
const AXES = ['x', 'y', 'z'];

/** The 27 slots around one, split wherever every face towards them is in `seams`. */
function slotsAround(lod, seams) {
  const isFine = (cell) =>
    cell.some((part) => part !== 0) &&
    cell.every((part, axis) => part === 0 || (Math.abs(part) === 1 && (seams >> (2 * axis + (part + 1) / 2)) & 1));
  return Array.from({ length: 27 }).flatMap((_, i) => {
    const cell = [(i % 3) - 1, (Math.floor(i / 3) % 3) - 1, Math.floor(i / 9) - 1];
    if (isFine(cell)) {
      return Array.from({ length: 8 }, (_, k) => ({
        lod: lod - 1,
        seams: 0,
        ...at(...cell.map((part, axis) => 2 * part + ((k >> axis) & 1))),
      }));
    }
    const across = (face) => cell.map((part, axis) => part + (axis === face >> 1 ? (face & 1) * 2 - 1 : 0));
    return [
      {
        lod,
        seams: [0, 1, 2, 3, 4, 5].reduce((bits, face) => bits | (isFine(across(face)) << face), 0),
        ...at(...cell),
      },
    ];
  });
}

describe.each([1, 0.1, 0.3])('with voxels of %d m', (voxelSize) => {
  test.each([...Array(32).keys()])(
    'transition mask %i and its opposite close, on noise as fine as the cells',
    async (mask) => {
      for (const seams of [mask, 63 - mask]) {
        const lod = 1 + (seams % 5);
        const cell = voxelSize * 2 ** lod;
        // A hollow shell around the faces of the middle chunk, which is where the seams are.
        const shell = sub(abs(cube(at(8 * cell, 8 * cell, 8 * cell), 16 * cell)), 1.3 * cell);
        const noise = add(simplex3({ wavelength: cell * (1 + (seams % 3)), amplitude: cell, octaves: 2 }), 0.5 * cell);
        const slots = slotsAround(lod, seams);
        expect(slots.find((slot) => slot.lod === lod && !slot.x && !slot.y && !slot.z).seams).toBe(seams);
        expectSound(await mesher.meshSlots({ density: max(shell, noise) }, { seed: seams, voxelSize }, slots));
      }
    },
  );

  test('six LODs of hills are open only at the rim', async () => {
    const hills = sub(y, simplex3({ wavelength: 96 * voxelSize, amplitude: 24 * voxelSize, octaves: 5 }));
    const position = at(-7 * voxelSize, 11 * voxelSize, 40 * voxelSize);
    const chunks = await look(await openWorld(hills, { voxelSize }), position, 500 * voxelSize, 16 * voxelSize);
    expect(new Set(chunks.map(({ lod }) => lod)).size).toBeGreaterThanOrEqual(5);
    expectSound(chunks, { atRim: beyond(position, 500 * voxelSize) });
  });

  test.each([
    ['level ground', y],
    ['vast hills', sub(y, simplex3({ wavelength: 2e5 * voxelSize, amplitude: 3e4 * voxelSize }))],
  ])('the coarsest LODs of %s are open only at the rim', async (_, density) => {
    const [position, far] = [at(3e6 * voxelSize, 0, -5e6 * voxelSize), 2 ** 19 * voxelSize];
    const chunks = await look(await openWorld(density, { voxelSize }), position, far, 24 * voxelSize);
    expect(chunks.map(({ lod }) => lod)).toEqual(expect.arrayContaining([10, 11, 12, 13, 14]));
    expectSound(
      chunks.filter(({ lod }) => lod >= 9),
      { atRim: (point) => beyond(position, far)(point) || !beyond(position, 2 ** 15 * voxelSize)(point) },
    );
  });
});

describe('awkward samples leave no pinhole, sliver or bad normal', () => {
  const parity = (sum) => sub(sum, mul(floor(mul(sum, 0.5)), 2));
  const planes = AXES.flatMap((axis) =>
    [0, 8, 16].flatMap((height) => [
      [`${axis} = ${height}`, sub(field[axis], height)],
      [`${axis} = ${height}, facing back`, sub(height, field[axis])],
    ]),
  );
  test.each([
    ...planes,
    ['a diagonal plane through samples', add(x, y, z)],
    ['negative zero', select(y, -1, mul(abs(y), -0))],
    ['samples of ±1e-7', select(simplex3({ wavelength: 14 }), -1e-7, 1e-7)],
    ['samples of ±1e-38', select(simplex3({ wavelength: 14 }), -1e-38, 1e-38)],
    ['a step from -1e-7 to 1e7', select(add(y, mul(x, 0.3)), -1e-7, 1e7)],
    ['a one-voxel sheet', sub(abs(y), 0.5)],
    ['a one-voxel sheet that coarse samples miss', sub(abs(sub(y, 5)), 0.5)],
    ['a checkerboard', max(sub(parity(add(x, y, z)), 0.5), cube(at(32, 0, 0), 18))],
  ])('%s', async (_, density) => {
    const chunks = await look(await openWorld(max(density, cube(at(20, 0, 0), 90.5))), ORIGIN, 120, 8);
    expectSound(chunks);
    expect(volumeOf(chunks)).toBeGreaterThan(0);
  });
});

test('a ball has its volume, and normals that point outwards', async () => {
  const center = at(0.3, -0.2, 0.1);
  const chunks = await look(await openWorld(field.sphere({ center, radius: 30 })), ORIGIN, 50);
  expectSound(chunks);
  expect(volumeOf(chunks) / ((4 / 3) * Math.PI * 30 ** 3)).toBeCloseTo(1, 2);
  const facing = Array.from(verticesOf(chunks), (v) =>
    AXES.reduce((sum, axis, i) => sum + v.normal[i] * (v[axis] - center[axis]), 0),
  );
  expect(facing.reduce((a, b) => Math.min(a, b)) / 30).toBeGreaterThan(0.999);
});

test('no groove runs along the seams of a large sphere', async () => {
  const radius = 3000;
  const center = at(-1500, -2400, -995);
  const chunks = await look(await openWorld(field.sphere({ center, radius })), ORIGIN, 500, 32);
  const squeezed = verticesOf(chunks).filter((v) => AXES.filter((axis) => v[axis] % 1 !== 0).length > 1);
  expect(squeezed.length).toBeGreaterThan(1000);
  const sinking = squeezed.map((v) => Math.abs(distanceBetween(v, center) - radius) / 2 ** v.chunk.lod);
  expect(Math.max(...sinking)).toBeLessThan(0.01);
});

test('a gentle slope has no terraces at LOD 0 to 6, before or after an edit', async () => {
  const world = await openWorld(sub(y, add(mul(x, 0.05), 3.3)));
  const crater = at(700, 38, 100);
  for (const edits of [[], [dig(crater, 40)]]) {
    await world.edit(edits);
    const chunks = await look(world, ORIGIN, 2000, 32);
    expect([...new Set(chunks.map(({ lod }) => lod))].sort()).toEqual([0, 1, 2, 3, 4, 5, 6]);
    const clear = verticesOf(chunks).filter((v) => edits.length === 0 || distanceBetween(v, crater) > 60);
    expect(clear.reduce((worst, v) => Math.max(worst, Math.abs(v.y - 0.05 * v.x - 3.3)), 0)).toBeLessThan(0.02);
  }
});

test('a vertex of a coarse chunk is a vertex of LOD 0', async () => {
  const verticesIn = async (slots) => verticesOf(await mesher.meshSlots({ density: HILLS }, {}, slots));
  const describeVertex = (v) => [v.x, v.y, v.z, ...v.normal].join();
  const fineSlots = Array.from({ length: 512 }, (_, i) => ({
    lod: 0,
    seams: 0,
    x: i & 7,
    y: ((i >> 3) & 7) - 8,
    z: i >> 6,
  }));
  const fine = new Set((await verticesIn(fineSlots)).map(describeVertex));
  const coarse = (await verticesIn([{ lod: 3, seams: 0, x: 0, y: -1, z: 0 }])).map(describeVertex);
  expect(coarse.length).toBeGreaterThan(100);
  expect(coarse.filter((vertex) => !fine.has(vertex))).toEqual([]);
});

test('vertices carry their material, its colour, a blend, occlusion and the mark of an edit', async () => {
  const terrain = { ...terrains.flat(), material: select(x, 1, 2) };
  const world = await openWorld(0, { terrain });
  await world.edit(dig(at(12, 0, 0), 3.5));
  const vertices = verticesOf(await look(world, ORIGIN, 20));
  const bytes = (array, { chunk, index }) => [...chunk[array].subarray(4 * index, 4 * index + 4)];
  const near = (point) => vertices.reduce((a, b) => (distanceBetween(a, point) < distanceBetween(b, point) ? a : b));

  const grass = near(at(-5, 0, 0));
  const { color } = world.materials[1];
  expect(grass.chunk.materials[grass.index]).toBe(1);
  expect(bytes('colors', grass)).toEqual([color >> 16, (color >> 8) & 255, color & 255, 255]);
  expect(bytes('shading', grass)).toEqual([1, 0, 0, 0]);
  expect(bytes('shading', near(at(-1, 0, 0)))).toEqual([2, 31, 0, 0]);
  const [, , occlusion, edited] = bytes('shading', near(at(12, -3.5, 0)));
  expect(occlusion).toBeGreaterThan(50);
  expect(edited).toBe(255);
});
