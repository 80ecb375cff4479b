// Reads a world's records. Each read is one statement, so its token is checked against the very state that it reads.
import { KarstError } from '../../../base/error.js';
import { IS_HELD, type Lease } from './lease.js';
import { ignoreError, rowsOf } from './pool.js';

const KEYS_IN_QUERY = 64;
/** No UTF-8 has this byte, so it sorts after any key. */
const LAST = Buffer.of(0xff);

type Found = Map<string, Uint8Array>;

/** The bounds of the ranges of keys that start with none of the prefixes, so that the index is not read for the rest. */
function boundsOutside(prefixes: readonly string[]): Buffer[] {
  const outermost = [...new Set(prefixes)].filter(
    (one, _, all) => !all.some((other) => other !== one && one.startsWith(other)),
  );
  const starts = outermost.map((prefix) => Buffer.from(prefix)).sort(Buffer.compare);
  return [Buffer.alloc(0), ...starts.flatMap((start) => [start, Buffer.concat([start, LAST])]), LAST];
}

export class Reader {
  /** The keys of a query that has not been sent yet. */
  private batch: { keys: Set<string>; found: Promise<Found> } | null = null;
  private lastQuery: Promise<unknown> = Promise.resolve();

  constructor(private readonly lease: Lease) {}

  read(skip: readonly string[]): Promise<Found> {
    const bounds = boundsOutside(skip);
    const ranges = Array.from({ length: bounds.length / 2 }, (_, i) => `key >= $${2 * i + 3} AND key < $${2 * i + 4}`);
    return this.select(ranges.join(' OR '), bounds);
  }

  async keys(): Promise<Iterable<string>> {
    return (await this.select('TRUE', [], "''::bytea AS record")).keys();
  }

  /** Keys that are asked for together share a query. Queries take turns, so that one world cannot fill the pool. */
  async get(key: string): Promise<Uint8Array | null> {
    // Each caller must get an array of its own, so a key that comes twice is read twice.
    if (!this.batch || this.batch.keys.size === KEYS_IN_QUERY || this.batch.keys.has(key)) {
      const keys = new Set<string>();
      const found = this.lastQuery.then(() => {
        if (this.batch?.keys === keys) this.batch = null;
        return this.select('key = ANY ($3)', [Array.from(keys, (each) => Buffer.from(each))]);
      });
      this.batch = { keys, found };
      this.lastQuery = found.then(ignoreError, ignoreError);
    }
    this.batch.keys.add(key);
    return (await this.batch.found).get(key) ?? null;
  }

  private async select(condition: string, values: unknown[], record = 'record'): Promise<Found> {
    // The row without a key tells a world that lacks the records from one that is no longer held.
    const text = `
      WITH held AS (SELECT id FROM karst_worlds WHERE ${IS_HELD})
      SELECT key, ${record} FROM karst_records WHERE world = (SELECT id FROM held) AND (${condition})
      UNION ALL SELECT NULL, NULL FROM held`;
    const { lease } = this;
    const rows = await rowsOf<{ key: Buffer | null; record: Buffer }>(lease.pool, text, [...lease.values, ...values]);
    if (rows.length === 0) {
      // A failed write is reported in the same form.
      const cause = lease.lostError();
      throw new KarstError('store-failed', `The store could not be read: ${cause.message}`, { cause });
    }
    const found: Found = new Map();
    // A small Buffer shares its memory with others, so it is copied.
    for (const row of rows) if (row.key) found.set(row.key.toString(), new Uint8Array(row.record));
    return found;
  }
}
