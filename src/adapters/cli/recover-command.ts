// `karst recover`: copies what is sound of a damaged store, and reports what was lost.

import { decodeRecord } from '../../base/envelope.js';
import { runAtOnce } from '../../base/threads/steps.js';
import { readDescription } from '../../terrain/save/records/description.js';
import { RECORD, REGION_PREFIX } from '../../terrain/save/records/records.js';
import { type Recovery, recoverStore } from '../node/recovery/recover.js';
import type { RecoverCommand } from './arguments.js';
import type { Terminal } from './voxelize-command.js';

const MAX_LISTED = 20;

function describeKey(key: string, voxelSize: number): string {
  if (key.startsWith('data/')) return `the data "${key.slice(key.indexOf('/') + 1)}"`;
  if (!key.startsWith(REGION_PREFIX)) return `the ${key.split('/')[0]}`;
  const [side, ...corner] = key.slice(REGION_PREFIX.length).split('/').map(Number);
  const at = (offset: number): string => corner.map((low) => Math.round((low + offset) * voxelSize)).join(', ');
  return `the ground from (${at(0)}) to (${at(side)})`;
}

function describeLoss(recovery: Recovery): string[] {
  const { revision, lastRevision, isPartial, hasLaterRecords, lostBytes, lostKeys, lostEntries, world } = recovery;
  const { voxelSize } = runAtOnce(readDescription(decodeRecord(RECORD, world, 'The store')));
  const describe = (keys: readonly string[]): string[] => [...new Set(keys.map((key) => describeKey(key, voxelSize)))];
  const things = describe(lostKeys);
  const inJournal = [
    ...new Set(
      lostEntries.flatMap((entry) => describe(entry.keys).map((thing) => `${thing}, at revision ${entry.revision}`)),
    ),
  ];
  const lines = [
    isPartial &&
      'Lost: the records that cannot be read. They are missing or out of date, and the others are the newest.',
    lostBytes > 0 && `Lost: what was stored in the last ${lostBytes} bytes of the log.`,
    lastRevision > revision && `Lost: the edits after revision ${revision}, up to at least revision ${lastRevision}.`,
    ...things.slice(0, MAX_LISTED).map((thing) => `Lost: changes to ${thing}.`),
    things.length > MAX_LISTED && `Lost: changes to ${things.length - MAX_LISTED} more.`,
    ...inJournal.slice(0, MAX_LISTED).map((thing) => `Lost from the journal: changes to ${thing}.`),
    inJournal.length > MAX_LISTED && `Lost from the journal: ${inJournal.length - MAX_LISTED} more changes.`,
    hasLaterRecords && 'With --partial, all that can be read of the later changes is kept too.',
  ];
  return lines.filter((line) => line !== false);
}

export async function recoverCommand({ input, output, partial }: RecoverCommand, terminal: Terminal): Promise<void> {
  const recovery = await recoverStore(input, output, partial);
  const losses = describeLoss(recovery);
  terminal.print(`Wrote revision ${recovery.revision} to ${output}. ${input} is unchanged.`);
  for (const line of losses.length > 0 ? losses : ['Nothing was lost.']) terminal.print(line);
}
