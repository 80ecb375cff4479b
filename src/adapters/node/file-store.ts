// A world store in a directory: a log of records, with a journal of the edits that the log lacks so far.
import { mkdir } from 'node:fs/promises';
import { resolve } from 'node:path';
import { invalid } from '../../base/check.js';
import type { OpenStore, WorldStore } from '../../terrain/save/stores/store.js';
import { JournalFiles } from './journal-files.js';
import { lockDirectory } from './lock.js';
import { Log } from './log.js';

/** Edits within this many milliseconds share one synced write. The journal holds each of them meanwhile. */
const WRITE_DELAY = 1000;

function openFiles(directory: string, unlock: () => Promise<void>): OpenStore {
  const [log, journal] = [new Log(directory), new JournalFiles(directory)];
  return {
    writeDelay: WRITE_DELAY,
    read: async () => [...(await log.read()), ...(await journal.read())],
    append: (key, entry) => journal.append(key, entry),
    async write(changes) {
      const spent = [...changes.keys()].filter((key) => journal.has(key));
      await log.write(new Map([...changes].filter(([key]) => !journal.has(key))));
      journal.delete(spent);
    },
    close: () => journal.close().finally(unlock),
  };
}

/**
 * Keeps a world in a directory, which is made if it is missing. An edit that has resolved outlives the process.
 *
 * @example
 * ```ts
 * import { createWorld } from 'karst';
 * import { fileStore } from 'karst/node';
 *
 * const stored = await createWorld({ seed: 1, store: fileStore('saves/first') });
 * ```
 */
export function fileStore(directory: string): WorldStore {
  if (typeof directory !== 'string' || directory === '') throw invalid('directory', 'a path', directory);
  const name = resolve(directory);
  return {
    name,
    async open() {
      await mkdir(name, { recursive: true });
      const unlock = await lockDirectory(name);
      return unlock && openFiles(name, unlock);
    },
  };
}
