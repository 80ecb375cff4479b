// A world store in PostgreSQL, which several servers can reach.
import { invalid } from '../../base/check.js';
import { type OpenStore, type WorldStore, withReadsByKey } from '../../terrain/save/stores/store.js';
import { Lease } from './postgres/lease.js';
import { checkPool, type PostgresPool } from './postgres/pool.js';
import { Reader } from './postgres/reader.js';
import { prepareWorld } from './postgres/tables.js';
import { Writer } from './postgres/writer.js';

/** PostgreSQL's text has no NUL, and half a surrogate pair would make two names the same. */
const NAME = /^[^\0\p{Surrogate}]{1,200}$/u;

/**
 * Keeps a world in PostgreSQL under `name`, on the game's own pool from the package `pg`. Its two tables are made if they
 * are missing. An edit resolves when the database has it, and a server that has been succeeded can write no more.
 *
 * @example
 * ```ts
 * import { createWorld } from 'karst';
 * import { postgresStore } from 'karst/node';
 * import pg from 'pg';
 *
 * const pool = new pg.Pool({ connectionString: process.env.DATABASE_URL });
 * const stored = await createWorld({ seed: 1, store: postgresStore(pool, 'first'), memory: 64e6 });
 * ```
 */
export function postgresStore(pool: PostgresPool, name: string): WorldStore {
  checkPool(pool);
  if (typeof name !== 'string' || !NAME.test(name)) throw invalid('name', 'text of 1 to 200 characters', name);
  return {
    name,
    async open(onLoss) {
      await prepareWorld(pool, name);
      // `onLoss` brings a write, whose failure tells even an idle world that it has been succeeded.
      const lease = await Lease.take(pool, name, () => onLoss?.());
      if (!lease) return null;
      const [reader, writer] = [new Reader(lease), new Writer(lease)];
      let closing: Promise<void> | undefined;
      const opened: OpenStore = {
        read: (skip = []) => reader.read(skip),
        // Nothing can be kept at once over a network, so edits wait for their write.
        append: () => false,
        write: (changes) => writer.write(changes),
        close: () => (closing ??= lease.release()),
      };
      return withReadsByKey(opened, { get: (key) => reader.get(key), keys: () => reader.keys() });
    },
  };
}
