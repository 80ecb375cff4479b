// A world store in a directory: a log of records, with a journal of the edits that the log lacks so far.
import { mkdir } from 'node:fs/promises';
import { resolve } from 'node:path';
import { invalid } from '../../base/check.js';
import { KarstError } from '../../base/error.js';
import { type OpenStore, type WorldStore, withReadsByKey } from '../../terrain/save/stores/store.js';
import { JournalFiles } from './journal-files.js';
import { lockDirectory } from './lock.js';
import { Log } from './log/log.js';

/** Edits within this many milliseconds share one synced write. The journal holds each of them meanwhile. */
const WRITE_DELAY = 1000;

/** Adds the remedy to the refusal of a log. */
function withRemedy(cause: unknown, directory: string): unknown {
  if (!(cause instanceof KarstError)) return cause;
  const remedy = `npx karst recover "${directory}"`;
  const isNewer = cause.code === 'unsupported';
  const advice = `${isNewer ? 'If it is damaged instead, copy' : 'Copy'} what is sound to a new directory with: ${remedy}`;
  return new KarstError(isNewer ? 'unsupported' : 'invalid-file', `${cause.message} ${advice}`, { cause });
}

async function openFiles(directory: string, unlock: () => Promise<void>): Promise<OpenStore> {
  const refuse = (cause: unknown): never => {
    throw withRemedy(cause, directory);
  };
  const [log, journal] = [await Log.open(directory).catch(refuse), new JournalFiles(directory)];
  const opened: OpenStore = {
    writeDelay: WRITE_DELAY,
    async read(skip = []) {
      const records = await log.read(skip).catch(refuse);
      for (const entry of await journal.read()) {
        if (!skip.some((prefix) => entry[0].startsWith(prefix))) records.push(entry);
      }
      return records;
    },
    append: (key, entry) => journal.append(key, entry),
    async write(changes) {
      const spent = new Set(journal.keys().filter((key) => changes.has(key)));
      await log.write(changes, spent);
      journal.delete(spent);
    },
    async close() {
      await log.close();
      await journal.close().finally(unlock);
    },
  };
  return withReadsByKey(opened, {
    get: (key) => log.get(key).catch(refuse),
    keys: () => log.keys().catch(refuse),
    getSync(key) {
      try {
        return log.getSync(key);
      } catch (cause) {
        return refuse(cause);
      }
    },
  });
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
      if (!unlock) return null;
      return openFiles(name, unlock).catch(async (error) => {
        await unlock();
        throw error;
      });
    },
  };
}
