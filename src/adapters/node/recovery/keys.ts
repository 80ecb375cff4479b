// What the keys of a world's records mean to a recovery or a check.
import { INDEX_KEY, INDEX_PREFIX, REGION_PREFIX } from '../../../terrain/save/records/records.js';
import { REGION_SIDE, ROOT_MIN, ROOT_SIDE } from '../../../volume/octree.js';

export const isOfIndex = (key: string): boolean => key === INDEX_KEY || key.startsWith(INDEX_PREFIX);

export const cubeOf = (key: string): number[] => key.split('/').slice(1).map(Number);

export const isLargeRegion = (key: string): boolean =>
  key.startsWith(REGION_PREFIX) && !key.startsWith(`${REGION_PREFIX}${REGION_SIDE}/`);

/** The keys of the larger cubes that hold a region. No two regions of a world may overlap. */
export function enclosingKeys(key: string): string[] {
  const [side, ...corner] = cubeOf(key);
  const keys = [];
  for (let size = 2 * Math.max(side, REGION_SIDE); size <= ROOT_SIDE; size *= 2) {
    keys.push(REGION_PREFIX + [size, ...corner.map((low) => low - ((low - ROOT_MIN) % size))].join('/'));
  }
  return keys;
}
