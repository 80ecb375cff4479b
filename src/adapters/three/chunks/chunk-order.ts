// The order of a page's indices, in which the chunks that a pass draws lie in few runs.
import type { Vec3 } from '../../../base/maths/vector.js';
import type { PageRange } from './geometry-page.js';

/** The parts of a page's indices, in order. Shadows draw the steady part with one of its neighbours. */
export const SECTIONS = { leaving: 0, steady: 1, entering: 2, hidden: 3 } as const;

export interface OrderedChunk {
  readonly range: PageRange;
  /** Its corner, counted in chunks of its LOD. */
  readonly cell: Vec3;
  section: number;
}

/**
 * Compares two cells as an octree is walked from front to back: the largest plane of the octree that parts them is
 * found, and the cell on the eye's side comes first. Neighbours stay together, and none hides one that came before it.
 */
export function compareCells(a: Vec3, b: Vec3, eye: Vec3): number {
  const x = Math.clz32(a.x ^ b.x);
  const y = Math.clz32(a.y ^ b.y);
  const z = Math.clz32(a.z ^ b.z);
  if (x <= y && x <= z) return compareAcross(a.x, b.x, eye.x, 31 - x);
  return z <= y ? compareAcross(a.z, b.z, eye.z, 31 - z) : compareAcross(a.y, b.y, eye.y, 31 - y);
}

/** `bit` is the highest in which `a` and `b` differ. */
function compareAcross(a: number, b: number, eye: number, bit: number): number {
  const plane = (Math.max(a, b) >> bit) << bit;
  return eye < plane ? a - b : b - a;
}

/** `eye` is counted in chunks. */
export function sortChunks(chunks: OrderedChunk[], eye: Vec3): OrderedChunk[] {
  return chunks.sort((a, b) => {
    const from = a.range.origin;
    const to = b.range.origin;
    return (
      a.section - b.section || from.x - to.x || from.z - to.z || from.y - to.y || compareCells(a.cell, b.cell, eye)
    );
  });
}
