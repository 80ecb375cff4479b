import { forEachBlock } from '../storage/octree.js';
import type { ModelData } from './model.js';

/** 64 bits that tell models apart. It does not resist someone who sets out to forge a match. */
class Hash {
  private readonly lanes = Int32Array.of(0x243f6a88, 0x13198a2e);

  addIntegers(values: ArrayLike<number>): void {
    let [a, b] = this.lanes;
    for (let i = 0; i < values.length; i++) {
      a = Math.imul(a ^ values[i], 0x9e3779b1);
      b = Math.imul(b + ((a << 15) | (a >>> 17)), 0x85ebca6b);
      a = (a + (b ^ (b >>> 13))) | 0;
    }
    this.lanes.set([a, b]);
  }

  addFloats(values: number[]): void {
    const bits = new DataView(new ArrayBuffer(8));
    for (const value of values) {
      bits.setFloat64(0, value);
      this.addIntegers([bits.getInt32(0), bits.getInt32(4)]);
    }
  }

  finish(): string {
    this.addIntegers([0, 0, 0]);
    return Array.from(this.lanes, (lane) => (lane >>> 0).toString(16).padStart(8, '0')).join('');
  }
}

export function contentId({ origin, voxelSize, bounds, blocks }: Omit<ModelData, 'id'>): string {
  const hash = new Hash();
  hash.addFloats([voxelSize, ...[origin, bounds.min, bounds.max].flatMap(({ x, y, z }) => [x, y, z])]);
  forEachBlock(
    blocks,
    () => true,
    ({ distances, materials }, ...cube) => {
      hash.addIntegers(cube);
      for (const channel of [distances, materials]) hash.addIntegers(typeof channel === 'number' ? [channel] : channel);
    },
  );
  return hash.finish();
}
