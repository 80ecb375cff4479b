import { Hash } from '../core/hash.js';
import { NO_COLOR } from '../storage/block.js';
import { forEachBlock } from '../storage/octree.js';
import type { ModelData } from './model.js';

export function contentId({ origin, voxelSize, bounds, blocks, cubic }: Omit<ModelData, 'id'>): string {
  const hash = new Hash();
  hash.addFloats([voxelSize, cubic ? 1 : 0, ...[origin, bounds.min, bounds.max].flatMap(({ x, y, z }) => [x, y, z])]);
  forEachBlock(
    blocks,
    () => true,
    ({ distances, materials, colors = NO_COLOR }, ...cube) => {
      hash.addIntegers(Int32Array.from(cube));
      for (const channel of [distances, materials, colors]) hash.addChannel(channel);
    },
  );
  return hash.finish();
}
