// The store's tables, which docs/reference/stored-formats.md describes.
import { KarstError } from '../../../base/error.js';
import { type PostgresPool, rowsOf } from './pool.js';

const VERSION = 1;
const UNDEFINED_TABLE = '42P01';

// IF NOT EXISTS can fail when two sessions run it at once, so they take turns. The lock's key is "KARSTTAB" in ASCII.
// Keys are bytes, because text cannot hold every key: a name for `setData` may have a NUL.
const CREATE_TABLES = `
  SELECT pg_advisory_xact_lock(x'4B41525354544142'::bigint);
  CREATE TABLE IF NOT EXISTS karst_worlds (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text NOT NULL UNIQUE,
    version integer NOT NULL,
    token bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    writes bigint NOT NULL DEFAULT 0,
    holder bigint,
    expires timestamptz
  );
  CREATE TABLE IF NOT EXISTS karst_records (
    world bigint REFERENCES karst_worlds ON DELETE CASCADE,
    key bytea,
    record bytea NOT NULL,
    PRIMARY KEY (world, key)
  )`;

/** Makes the world's row if it is missing. A role that may not create tables works once they exist. */
export async function prepareWorld(pool: PostgresPool, name: string): Promise<void> {
  const find = 'SELECT version FROM karst_worlds WHERE name = $1';
  const [found] = await rowsOf<{ version: number }>(pool, find, [name]).catch(async (error) => {
    if (error?.code !== UNDEFINED_TABLE) throw error;
    await rowsOf(pool, CREATE_TABLES);
    return [];
  });
  if (!found) {
    const add = 'INSERT INTO karst_worlds (name, version) VALUES ($1, $2) ON CONFLICT (name) DO NOTHING';
    await rowsOf(pool, add, [name, VERSION]);
  } else if (found.version > VERSION) {
    throw new KarstError('unsupported', `The store "${name}" was written by a newer karst. Update karst to open it.`);
  }
}
