import { readFileSync } from 'node:fs';
import { crc32, deflateRawSync, inflateRawSync } from 'node:zlib';
import { decodeModel, encodeModel, KarstError } from 'karst';
import { loadModel, voxelize } from 'karst/voxelize';
import { expect, test } from 'vitest';
import { ModelSampler } from '../../src/volume/model/sampler.js';
import { box, seededRandom } from '../support/meshes.js';
import { boxOfVoxels, voxFile } from '../support/vox.js';
import { at } from '../support/worlds.js';

const cells = await loadModel(voxFile(boxOfVoxels([20, 9, 5], (x, y, z) => (x * y + z) % 7)), { up: 'y' });
const bytes = Buffer.from(encodeModel(cells));

/** With Node's own deflate and CRC, so that a sound envelope can hold any content. */
function sealed(content) {
  const deflated = deflateRawSync(content);
  const head = Buffer.concat([
    Buffer.from('KARSTMDL'),
    Buffer.from(Int32Array.of(1, content.length, deflated.length).buffer),
    deflated,
  ]);
  return Buffer.concat([head, Buffer.from(Uint32Array.of(crc32(head)).buffer)]);
}
const content = inflateRawSync(bytes.subarray(20, -4));

test('a model comes back equal, from a view at any offset, and through loadModel', async () => {
  for (const model of [cells, await voxelize(box([1e3, 0, 0], [1e3 + 7, 5, 6]), { resolution: 70 })]) {
    const encoded = encodeModel(structuredClone(model));
    const shifted = Buffer.concat([Buffer.alloc(3), encoded]).subarray(3);
    expect(decodeModel(shifted)).toEqual(model);
    expect((await loadModel(new Blob([encoded]))).id).toBe(model.id);
    expect(encoded.length).toBeLessThan(40_000);
  }
  expect(decodeModel(sealed(content)).id).toBe(cells.id);
});

test('a file in version 1 of the format keeps its meaning', () => {
  const model = decodeModel(readFileSync(new URL('../fixtures/model-v1.karst', import.meta.url)));
  expect(model).toMatchObject({
    id: '31b4397f33833967',
    voxelSize: 1,
    volume: 40 * 40 * 40,
    bounds: { min: at(0, 0, 0), max: at(40, 40, 40) },
  });
  const sampler = new ModelSampler(model);
  expect([-0.25, 0.5, 39.5].map((x) => sampler.distance(x, 20, 20, 2).toFixed(2))).toEqual(['0.25', '-0.50', '-0.50']);
  expect([0.5, 39.5].map((x) => sampler.color(x, 20, 20))).toEqual([0x1c80000, 0x100005a]);
});

test('any changed or missing byte is noticed', () => {
  for (let i = 0; i < bytes.length; i += i < 40 ? 1 : 37) {
    const changed = Buffer.from(bytes);
    changed[i] ^= 1 << (i % 8);
    expect(() => decodeModel(changed)).toThrow(KarstError);
    expect(() => decodeModel(bytes.subarray(0, i))).toThrow(KarstError);
  }
});

test('a newer, damaged or foreign file is refused by name', async () => {
  const newer = Buffer.from(bytes).fill(2, 8, 9);
  await expect(loadModel(newer, { name: 'a.karst' })).rejects.toThrow(/^a.karst is in version 2.*Update/);
  await expect(loadModel(bytes.subarray(0, -9), { name: 'a.karst' })).rejects.toThrow(
    /^a.karst is damaged: it is cut short/,
  );
  expect(() => decodeModel(Buffer.from('solid cube'))).toThrow(/not a karst model/);
  expect(() => decodeModel('KARSTMDL')).toThrow(/Uint8Array/);
  expect(() => encodeModel({ id: 'x' })).toThrow(KarstError);
});

test('mutated content under a good checksum gives a model that encodes again, or a KarstError', () => {
  const random = seededRandom(6);
  let refused = 0;
  for (let i = 0; i < 150; i++) {
    const mutant = Buffer.from(content);
    mutant[Math.floor(random() * (i % 2 ? 400 : mutant.length))] = random() * 256;
    try {
      const model = decodeModel(sealed(mutant));
      expect(decodeModel(encodeModel(model)).id).toBe(model.id);
    } catch (error) {
      expect(error).toBeInstanceOf(KarstError);
      refused++;
    }
  }
  expect(refused).toBeGreaterThan(30);
});
