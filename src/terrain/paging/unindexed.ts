// Opens the regions of a save that has no index. Each is unpacked once, for its hash and its summaries.
import { decodeRecord } from '../../base/envelope.js';
import {
  isBranch,
  isPlainBranch,
  type Octree,
  REGION_SIDE,
  ROOT_MIN,
  ROOT_SIDE,
  rewrite,
} from '../../volume/octree.js';
import { readCube } from '../../volume/packed-tree.js';
import { type Cube, meetsCube } from '../../volume/sample-box.js';
import { summariesOf } from '../../volume/summary.js';
import { hashOf } from '../save/checksum.js';
import { digestOf, RECORD, REGION_PREFIX } from '../save/records/records.js';
import { regionKey } from './index-format.js';
import { Page } from './page.js';
import { malformedRecord } from './paged-records.js';
import type { Pager } from './pager.js';

/** Unpacks a record of 64³ samples, or of a larger cube that is the same throughout. Its key says where it lies. */
export function readRegion(key: string, record: Uint8Array, name: string, lastMaterial: number): [Octree, Cube] {
  const [side, x, y, z] = key.slice(REGION_PREFIX.length).split('/').map(Number);
  const isAligned = (at: number): boolean => at >= ROOT_MIN && at + side <= -ROOT_MIN && (at - ROOT_MIN) % side === 0;
  const cube: Cube = [x, y, z, side | 0];
  const isCube = side >= REGION_SIDE && ROOT_SIDE % side === 0 && [x, y, z].every(isAligned) && key === regionKey(cube);
  const region = isCube && readCube(decodeRecord(RECORD, record, name), side, { name, lastMaterial });
  if (!region || (side > REGION_SIDE && isBranch(region))) throw malformedRecord(name, key);
  return [region, cube];
}

/** The regions are packed pages, and the pages above them are new. */
export async function readUnindexed(pager: Pager, pause: () => Promise<void> | undefined): Promise<Octree> {
  const { source } = pager;
  let root: Octree = null;
  for (const [key, record] of source.records) {
    if (!key.startsWith(REGION_PREFIX)) continue;
    let [region, cube] = readRegion(key, record, source.name, pager.lastMaterial);
    if (isPlainBranch(region)) {
      const page = Object.assign(new Page(pager, cube, region), {
        digest: digestOf(key, record),
        parts: summariesOf(region, cube),
      });
      await hashOf(page, pause);
      pager.markPacked(page);
      pager.cache.trim();
      region = page;
    }
    root = rewrite(root, (node, ...at) => {
      if (!meetsCube(...at, cube)) return node;
      if (node !== null && (at[3] === cube[3] || !isBranch(node))) throw malformedRecord(source.name, key);
      return at[3] === cube[3] ? region : undefined;
    });
    await pause();
  }
  return pager.paged(null, root);
}
