// What a client tells the server that it has already, when it connects again.
import { slicer } from '../../../base/threads/platform.js';
import { AbsentPage } from '../../../terrain/paging/remote-pager.js';
import { hashOf } from '../../../terrain/save/checksum.js';
import { byOctant, childOf, type Octree, REGION_SIDE } from '../../../volume/octree.js';
import { type Cube, childCube } from '../../../volume/sample-box.js';
import { MAX_CLAIMS, type MessageOf } from '../protocol.js';
import { nodeAt, regionIndex } from '../sectors.js';
import { crcOfSummary } from '../summaries.js';
import type { UpdateReader } from './updates.js';

function storedRegions(node: Octree, cube: Cube): [Cube, Octree][] {
  if (!node || node instanceof AbsentPage) return [];
  if (cube[3] === REGION_SIDE) return [[cube, node]];
  const inOctant = (i: number): [Cube, Octree][] => storedRegions(childOf(node, i), childCube(cube, i));
  return byOctant(inOctant).flat();
}

export async function claimsOf({ held, summaries }: UpdateReader, confirmed: Octree): Promise<MessageOf<'claims'>[]> {
  const [sectors, pause] = [[] as MessageOf<'claims'>['sectors'][number][], slicer()];
  for (const key of new Set([...held.keys(), ...summaries.keys()])) {
    const summary = summaries.get(key);
    const sector = (summary?.sector ?? held.get(key)) as Cube;
    const regions: { index: number; hash: Int32Array }[] = [];
    for (const [region, node] of held.has(key) ? storedRegions(nodeAt(confirmed, sector), sector) : [])
      regions.push({ index: regionIndex(region), hash: await hashOf(node, pause) });
    if (summary || regions.length > 0)
      sectors.push({ sector, regions, summaryCrc: summary && crcOfSummary(summary.summary) });
    await pause();
  }
  const messages: MessageOf<'claims'>[] = [];
  while (sectors.length > 0) messages.push({ type: 'claims', sectors: sectors.splice(0, MAX_CLAIMS) });
  return messages;
}
