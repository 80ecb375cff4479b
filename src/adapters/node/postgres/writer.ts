// Writes a world's records. One statement checks the token and makes all the changes, so no lock is held while the
// database waits for this process. A writer that stalls in the middle of a write therefore cannot block its successor.
import { KarstError } from '../../../base/error.js';
import { LEASE_END } from './holder.js';
import { IS_HELD, type Lease } from './lease.js';
import { ignoreError, type PostgresQueryable, rowsOf } from './pool.js';

/** A statement carries about this much, unless one record is larger. */
const BATCH_BYTES = 4 * 2 ** 20;
const BATCH_RECORDS = 5000;
/** `pg` reads a record as a string of twice its length, and V8's strings end near 2²⁹ characters. */
const MAX_RECORD_BYTES = 250 * 2 ** 20;

type Changes = ReadonlyMap<string, Uint8Array | null>;
type Batch = [key: string, record: Uint8Array | null][];

function batchesOf(changes: Changes): Batch[] {
  const batches: Batch[] = [[]];
  let bytes = 0;
  for (const [key, record] of changes) {
    const size = record?.length ?? 0;
    if (size > MAX_RECORD_BYTES) throw new KarstError('limit', `The record "${key}" has more than 250 MiB.`);
    const { length } = batches[batches.length - 1];
    if (length === BATCH_RECORDS || (length > 0 && bytes + size > BATCH_BYTES)) {
      batches.push([]);
      bytes = 0;
    }
    batches[batches.length - 1].push([key, record]);
    bytes += size;
  }
  return batches;
}

/** The records go as one value, because `pg` would send an array of them as hexadecimal text. */
function valuesOf(batch: Batch): unknown[] {
  let next = 1;
  const starts = batch.map(([, record]) => {
    const start = next;
    next += record?.length ?? 0;
    return start;
  });
  const keys = batch.map(([key]) => Buffer.from(key));
  const lengths = batch.map(([, record]) => record?.length ?? null);
  return [Buffer.concat(batch.flatMap(([, record]) => (record ? [record] : []))), keys, starts, lengths];
}

/** The rows of `valuesOf`, as parameters from number `first` on. A deletion has a null record. */
const rowsFrom = (first: number): string => `
  SELECT key, substring($${first}::bytea FROM start FOR length) AS record
  FROM unnest($${first + 1}::bytea[], $${first + 2}::integer[], $${first + 3}::integer[]) AS sent (key, start, length)`;

// A write that has failed here may still be on its way to the database. Its number keeps it from landing after a later
// one. If it lands while the later one waits for the row, that one does nothing, as it could not see the new records.
const statementFor = (rows: string): string => `
  WITH held AS (
    UPDATE karst_worlds SET writes = $3, expires = ${LEASE_END}
    WHERE ${IS_HELD} AND writes < $3 AND writes = (SELECT writes FROM karst_worlds WHERE token = $1)
    RETURNING id
  ), changes AS NOT MATERIALIZED (${rows}
  ), deleted AS (
    DELETE FROM karst_records
    WHERE world = (SELECT id FROM held) AND key = ANY (ARRAY(SELECT key FROM changes WHERE record IS NULL))
  ), stored AS (
    INSERT INTO karst_records (world, key, record) SELECT id, key, record FROM held, changes WHERE record IS NOT NULL
    ON CONFLICT (world, key) DO UPDATE SET record = excluded.record
  )
  SELECT FROM held`;

export class Writer {
  private attempts = 0;

  constructor(private readonly lease: Lease) {}

  async write(changes: Changes): Promise<void> {
    const { lease } = this;
    const number = ++this.attempts;
    const apply = async (source: PostgresQueryable, rows: string, values: unknown[]): Promise<boolean> =>
      (await rowsOf(source, statementFor(rows), [...lease.values, number, ...values])).length > 0;
    const batches = batchesOf(changes);
    const isStored = await (batches.length === 1
      ? apply(lease.pool, rowsFrom(4), valuesOf(batches[0]))
      : this.withStaged(batches, (connection) => apply(connection, 'SELECT * FROM pg_temp.karst_changes', [])));
    if (!isStored)
      throw (await lease.isHeld()) ? new Error('An earlier write was still under way.') : lease.lostError();
    lease.confirmed = number;
  }

  /** Gathers a large write in a temporary table, where it locks nothing that another writer needs. */
  private async withStaged(batches: Batch[], use: (source: PostgresQueryable) => Promise<boolean>): Promise<boolean> {
    const connection = await this.lease.pool.connect();
    connection.on('error', ignoreError);
    try {
      await rowsOf(connection, 'CREATE TEMPORARY TABLE karst_changes (key bytea, record bytea)');
      const stage = `INSERT INTO pg_temp.karst_changes ${rowsFrom(1)}`;
      for (const batch of batches) await rowsOf(connection, stage, valuesOf(batch));
      return await use(connection);
    } finally {
      // The table ends with the connection.
      connection.release(true);
    }
  }
}
