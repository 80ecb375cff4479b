import { type Block, NO_COLOR } from '../storage/block.js';
import { forEachBlock } from '../storage/octree.js';
import type { ModelData } from './model.js';

/** 64 bits that tell models apart. It does not resist someone who sets out to forge a match. */
class Hash {
  private readonly lanes = Int32Array.of(0x243f6a88, 0x13198a2e);

  addIntegers(values: Int32Array): void {
    let a = this.lanes[0];
    let b = this.lanes[1];
    for (let i = 0; i < values.length; i++) {
      a = Math.imul(a ^ values[i], 0x9e3779b1);
      b = Math.imul(b + ((a << 15) | (a >>> 17)), 0x85ebca6b);
      a = (a + (b ^ (b >>> 13))) | 0;
    }
    this.lanes[0] = a;
    this.lanes[1] = b;
  }

  addFloats(values: number[]): void {
    const bits = new DataView(new ArrayBuffer(8));
    for (const value of values) {
      bits.setFloat64(0, value);
      this.addIntegers(Int32Array.of(bits.getInt32(0), bits.getInt32(4)));
    }
  }

  finish(): string {
    this.addIntegers(new Int32Array(3));
    return Array.from(this.lanes, (lane) => (lane >>> 0).toString(16).padStart(8, '0')).join('');
  }
}

/** Whole words hash twice as quickly as distances one by one. Every platform with WebAssembly is little-endian. */
function wordsOf(channel: Required<Block>[keyof Block]): Int32Array {
  if (typeof channel === 'number') return Int32Array.of(channel);
  const aligned = channel.byteOffset % 4 === 0 ? channel : channel.slice();
  return new Int32Array(aligned.buffer, aligned.byteOffset, aligned.byteLength / 4);
}

export function contentId({ origin, voxelSize, bounds, blocks, cubic }: Omit<ModelData, 'id'>): string {
  const hash = new Hash();
  hash.addFloats([voxelSize, cubic ? 1 : 0, ...[origin, bounds.min, bounds.max].flatMap(({ x, y, z }) => [x, y, z])]);
  forEachBlock(
    blocks,
    () => true,
    ({ distances, materials, colors = NO_COLOR }, ...cube) => {
      hash.addIntegers(Int32Array.from(cube));
      for (const channel of [distances, materials, colors]) hash.addIntegers(wordsOf(channel));
    },
  );
  return hash.finish();
}
