// `karst verify`: checks a whole store or snapshot, and names what is damaged.
import { KarstError, messageOf } from '../../base/error.js';
import { verifySave } from '../node/recovery/verify.js';
import type { VerifyCommand } from './arguments.js';
import type { Terminal } from './voxelize-command.js';

const MAX_LISTED = 100;

export async function verifyCommand({ input }: VerifyCommand, terminal: Terminal): Promise<void> {
  const listed = new Set<string>();
  let unlisted = 0;
  const report = (problem: unknown): void => {
    // A failure to read, or a newer format, says nothing about whether the save is sound.
    if (!(problem instanceof KarstError) || problem.code === 'unsupported') throw problem;
    const line = messageOf(problem);
    if (listed.has(line)) return;
    if (listed.size === MAX_LISTED) return void unlisted++;
    listed.add(line);
    terminal.print(line);
  };
  const found = await verifySave(input, report).catch(report);
  if (unlisted > 0) terminal.print(`There are ${unlisted} more problems.`);
  if (!found || listed.size > 0) throw new Error(`${input} is damaged. karst recover rescues what it can of a store.`);
  const { revision, records, regions, journalEntries } = found;
  const counts = `Records: ${records}. Regions among them: ${regions}. Journal entries: ${journalEntries}.`;
  terminal.print(`${input} is sound, at revision ${revision}. ${counts}`);
}
