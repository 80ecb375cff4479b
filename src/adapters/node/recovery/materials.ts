// The materials that a store's ground may use, for a recovery or a check.
import { decodeRecord } from '../../../base/envelope.js';
import { MAX_MATERIALS } from '../../../base/limits.js';
import { runAtOnce } from '../../../base/threads/steps.js';
import { readRegion } from '../../../terrain/paging/unindexed.js';
import { readDescription } from '../../../terrain/save/records/description.js';
import { ANY_INDEX, LIST, lastSavedMaterial } from '../../../terrain/save/records/materials.js';
import { RECORD, REGION_PREFIX, type Records, WORLD_KEY } from '../../../terrain/save/records/records.js';
import { orNull } from './mending.js';
import type { FoundRecord } from './salvage.js';

const NAME = 'The store';
const keyOf = (name: string): string => `materials/${name}`;
export const [LIST_KEY, ANY_INDEX_KEY] = [LIST, ANY_INDEX].map(keyOf);

/** The content of the records of materials, by name. */
export function materialRecordsOf(get: (key: string) => Uint8Array | null | undefined): Records {
  const contents: Records = new Map();
  for (const name of [LIST, ANY_INDEX]) {
    const record = get(keyOf(name));
    if (record) contents.set(name, decodeRecord(RECORD, record, NAME));
  }
  return contents;
}

/** Whether a region has a material past the end of the list, which shows that a later list was lost unnoticed. */
export function usesUnlistedMaterials(records: ReadonlyMap<string, FoundRecord>): boolean {
  const world = (records.get(WORLD_KEY) as FoundRecord).read();
  const { terrain } = runAtOnce(readDescription(decodeRecord(RECORD, world, NAME)));
  const saved = materialRecordsOf((key) => records.get(key)?.read());
  const last = Math.max(terrain.lastMaterial, lastSavedMaterial(saved, NAME));
  if (last === MAX_MATERIALS - 1) return false;
  return [...records].some(([key, record]) => {
    const opensWith = (highest: number): unknown => orNull(() => readRegion(key, record.read(), NAME, highest));
    return key.startsWith(REGION_PREFIX) && !opensWith(last) && opensWith(MAX_MATERIALS - 1);
  });
}
