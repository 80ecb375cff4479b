import { BLOCK_SIDE } from '../../volume/block.js';
import { forEachBlock, type Octree } from '../../volume/octree.js';

export type Place = readonly [x: number, y: number, z: number];

/** The lowest samples of the blocks whose cells a model's surface can cross: those that vary, and those just below. */
export function surfacePlaces(blocks: Octree): Place[] {
  const places = new Map<string, Place>();
  forEachBlock(
    blocks,
    () => true,
    ({ distances }, x, y, z) => {
      if (typeof distances === 'number') return;
      for (let i = 0; i < 8; i++) {
        const place: Place = [x - (i & 1) * BLOCK_SIDE, y - ((i >> 1) & 1) * BLOCK_SIDE, z - (i >> 2) * BLOCK_SIDE];
        places.set(place.join(), place);
      }
    },
  );
  return [...places.values()];
}
