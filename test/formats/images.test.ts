import { deflateSync } from 'node:zlib';
import jpeg from 'jpeg-js';
import { expect, test } from 'vitest';
import { BLUE, GREEN, loadTexture, pngOf, QUARTERS, RED, WHITE } from './support.js';

/** Without checksums, which karst does not read. */
function rawPng({ width = 2, height = 2, depth = 8, colorType, interlaced = 0, rows, palette = [] }) {
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer).swap32();
  const chunk = (type, data) => Buffer.concat([words(data.length), Buffer.from(type), Buffer.from(data), words(0)]);
  return Buffer.concat([
    pngOf().subarray(0, 8),
    chunk('IHDR', [...words(width, height), depth, colorType, 0, 0, interlaced]),
    chunk('PLTE', palette),
    chunk('IDAT', deflateSync(Buffer.from(rows))),
    chunk('IEND', []),
  ]);
}

const bgr = (...colors) => colors.flatMap(([red, green, blue]) => [blue, green, red]);
const tga = (type, flags, pixels) => Buffer.from([0, 0, type, ...Array(9).fill(0), 2, 0, 2, 0, 24, flags, ...pixels]);
const bmpHeader = Buffer.from(Uint32Array.of(70, 0, 54, 40, 2, 2, 0x180001, 0, 0, 0, 0, 0, 0).buffer);
const palette = [RED, GREEN, BLUE, WHITE].flatMap((color) => color.slice(0, 3));

test.each(
  Object.entries({
    'an RGBA PNG': pngOf(),
    'an RGB PNG': pngOf(QUARTERS, 2, 2, { colorType: 2 }),
    'a 16-bit PNG': rawPng({
      depth: 16,
      colorType: 2,
      rows: [0, 6].flatMap((at) => [0, ...palette.slice(at, at + 6).flatMap((byte) => [byte, byte])]),
    }),
    'a 2-bit PNG with a palette': rawPng({ depth: 2, colorType: 3, palette, rows: [0, 0b00010000, 0, 0b10110000] }),
    'an interlaced PNG': rawPng({ colorType: 3, palette, interlaced: 1, rows: [0, 0, 0, 1, 0, 2, 3] }),
    'a TGA': tga(2, 0, bgr(BLUE, WHITE, RED, GREEN)),
    'a run-length TGA from the top': tga(10, 32, [128, ...bgr(RED), 2, ...bgr(GREEN, BLUE, WHITE)]),
    'a BMP': Buffer.from([66, 77, ...bmpHeader, ...bgr(BLUE, WHITE), 0, 0, ...bgr(RED, GREEN), 0, 0]),
  }),
)('decodes %s', async (_name, image) => {
  expect((await loadTexture(image)).materials[0].texture).toEqual({ width: 2, height: 2, data: QUARTERS });
});

test('decodes a grey PNG with alpha', async () => {
  const { materials } = await loadTexture(rawPng({ height: 1, colorType: 4, rows: [0, 10, 20, 30, 40] }));
  expect([...materials[0].texture.data]).toEqual([10, 10, 10, 20, 30, 30, 30, 40]);
});

test('decodes a JPEG', async () => {
  const data = Buffer.alloc(24 * 16 * 4, Uint8Array.of(200, 100, 50, 255));
  const { texture } = (await loadTexture(jpeg.encode({ width: 24, height: 16, data }, 95).data)).materials[0];
  expect([texture.width, texture.height]).toEqual([24, 16]);
  expect(Math.max(...texture.data.map((value, at) => Math.abs(value - data[at])))).toBeLessThan(4);
});

test('a large image is averaged down to 2048 pixels', async () => {
  const rows = Array.from({ length: 80 * 4097 }, (_, at) => ((at % 4097) % 2 ? 200 : 0));
  const { texture } = (await loadTexture(rawPng({ width: 4096, height: 80, colorType: 0, rows }))).materials[0];
  expect([texture.width, texture.height]).toEqual([2048, 40]);
  expect(new Set(texture.data)).toEqual(new Set([100, 255]));
});

test.each([
  [/60000 × 60000 pixels is past the limit/, rawPng({ width: 60_000, height: 60_000, colorType: 6, rows: [] })],
  [/too small to hold/, rawPng({ width: 8000, height: 8000, colorType: 6, rows: [] })],
  [/less data than its size/, rawPng({ width: 600, height: 600, colorType: 6, rows: [0, 1] })],
  [/more data than its size/, rawPng({ colorType: 6, rows: Buffer.alloc(1 << 20) })],
  [/65535 × 65535/, Buffer.from([255, 0xd8, 255, 0xc0, 0, 17, 8, ...Array(20).fill(255)])],
  [/only a browser can decode WebP/, Buffer.from('RIFF\0\0\0\0WEBPVP8L'.padEnd(40, '\0'))],
  [/cannot be decoded/, Buffer.from('GIF89a'.padEnd(40))],
])('leaves an image out: %s', async (reason, image) => {
  const { materials, warnings } = await loadTexture(image);
  expect(materials).toBeUndefined();
  expect(warnings).toEqual([expect.stringMatching(reason)]);
});
