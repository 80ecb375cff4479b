// The edit octree, cut into records: a region is a cube of 64³ samples, or a larger one that is the same throughout.
import { ByteReader } from '../../../base/bytes.js';
import { damaged, decodeRecord } from '../../../base/envelope.js';
import { isBranch, type Octree, ROOT_MIN, ROOT_SIDE, rewrite } from '../../../volume/octree.js';
import { cubeBox, overlaps } from '../../../volume/sample-box.js';
import { type BlockSource, readOctree } from '../../../volume/serialize.js';
import { RECORD, REGION_PREFIX } from './records.js';

/** A region is small enough to write again after a dig, and large enough to deflate well. */
export const REGION_SIDE = 64;

/** The regions that differ, by key, or null where one is gone. */
export function changedRegions(before: Octree, after: Octree): Map<string, Octree> {
  const regions = new Map<string, Octree>();
  const visit = (was: Octree, is: Octree, x: number, y: number, z: number, side: number): void => {
    if (was === is) return;
    const [wasSplit, isSplit] = [was, is].map((node) => (side > REGION_SIDE && isBranch(node) ? node : null));
    if ((was && !wasSplit) || (is && !isSplit))
      regions.set(REGION_PREFIX + [side, x, y, z].join('/'), isSplit ? null : is);
    const half = side / 2;
    for (let i = 0; i < 8 && (wasSplit || isSplit); i++) {
      const [childX, childY, childZ] = [x + (i & 1) * half, y + ((i >> 1) & 1) * half, z + (i >> 2) * half];
      visit(wasSplit?.[i] ?? null, isSplit?.[i] ?? null, childX, childY, childZ, half);
    }
  };
  visit(before, after, ROOT_MIN, ROOT_MIN, ROOT_MIN, ROOT_SIDE);
  return regions;
}

/** The tree with a saved region in its place. */
export function withRegion(root: Octree, key: string, record: Uint8Array, source: BlockSource): Octree {
  const { name, budget } = source;
  const malformed = (): Error => damaged(name, `its record "${key.slice(0, 60)}" is malformed`);
  const [side, ...corner] = key.slice(REGION_PREFIX.length).split('/').map(Number);
  const isAligned = (at: number): boolean => at >= ROOT_MIN && at + side <= -ROOT_MIN && (at - ROOT_MIN) % side === 0;
  const isCube = side >= REGION_SIDE && ROOT_SIDE % side === 0 && corner.length === 3 && corner.every(isAligned);
  if (!isCube || key !== REGION_PREFIX + [side | 0, ...corner].join('/')) throw malformed();

  const reader = new ByteReader(decodeRecord(RECORD, record, name, budget), malformed);
  const region = readOctree(reader, { ...source, side });
  if (region === null || reader.remaining > 0 || (side > REGION_SIDE && isBranch(region))) throw malformed();
  const target = cubeBox(corner[0], corner[1], corner[2], 1);
  return rewrite(root, (node, x, y, z, size) => {
    if (!overlaps(target, x, y, z, size)) return node;
    if (node !== null && (size === side || !isBranch(node))) throw malformed();
    return size === side ? region : undefined;
  });
}
