import { mkdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { invalid } from '../core/check.js';
import type { WorldStore } from '../save/store.js';
import { lockDirectory } from './lock.js';
import { Log } from './log.js';

/** Keeps a world in a directory, which is made if it is missing. */
export function fileStore(directory: string): WorldStore {
  if (typeof directory !== 'string' || directory === '') throw invalid('directory', 'a path', directory);
  const name = resolve(directory);
  return {
    name,
    async open() {
      await mkdir(name, { recursive: true });
      const unlock = await lockDirectory(name);
      const log = new Log(join(name, 'world.log'));
      return unlock && { read: () => log.read(), write: (changes) => log.write(changes), close: unlock };
    },
  };
}
