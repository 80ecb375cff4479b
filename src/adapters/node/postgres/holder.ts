// Shows the database that the writers on one pool are alive, over one connection that they share.
// The connection has an advisory lock, which ends with a killed process. It also renews each world's lease, which lapses
// if the process stalls or is cut off. Neither keeps data safe: the token in lease.ts does.
import { randomBytes } from 'node:crypto';
import { SerialQueue } from '../../../base/serial-queue.js';
import { ignoreError, type PostgresConnection, type PostgresPool } from './pool.js';

/** When a lease that is taken or renewed now will lapse, by the database's clock. */
export const LEASE_END = "clock_timestamp() + interval '10 seconds'";
/** In milliseconds. */
const RENEWAL_INTERVAL = 2000;
/** A connection that is silent for this long is replaced, while the leases still have time left. */
const QUERY_TIMEOUT = 4000;

// A row that is locked is being written, which renews it too. To wait for it would put the other worlds' leases at risk.
const RENEW = `
  WITH held AS (
    SELECT id, token FROM karst_worlds JOIN unnest($1::bigint[], $2::bigint[]) AS lease (token, confirmed) USING (token)
    WHERE writes >= confirmed
  ), free AS (
    SELECT id FROM karst_worlds WHERE token IN (SELECT token FROM held) FOR NO KEY UPDATE SKIP LOCKED
  ), renewed AS (
    UPDATE karst_worlds SET expires = ${LEASE_END} WHERE id IN (SELECT id FROM free)
  )
  SELECT token::text FROM held`;

export interface Renewable {
  readonly token: string;
  /** The number of the last write that the database confirmed. */
  readonly confirmed: number;
  onLost(): void;
}

/** The types of `pg` leave these two out. */
type Connection = PostgresConnection & { ref(): void; unref(): void };

const holders = new WeakMap<PostgresPool, Holder>();

export class Holder {
  /** The key of the advisory lock. */
  readonly key = String(randomBytes(8).readBigInt64LE());
  readonly leases = new Set<Renewable>();
  private readonly steps = new SerialQueue();
  private connection: Connection | null = null;
  private timer: ReturnType<typeof setInterval> | undefined;
  private users = 0;
  private isRenewing = false;

  private constructor(private readonly pool: PostgresPool) {
    // The store leaves idle connections in the pool, and a restart of the database breaks those.
    pool.on('error', ignoreError);
  }

  static of(pool: PostgresPool): Holder {
    const holder = holders.get(pool) ?? new Holder(pool);
    holders.set(pool, holder);
    return holder;
  }

  /** Resolves when the advisory lock is held. Follow it with `leave`, even if it fails. */
  async enter(): Promise<void> {
    this.users++;
    this.timer ??= setInterval(() => this.renewSoon(), RENEWAL_INTERVAL).unref();
    await this.steps.run(() => this.connect());
  }

  /** The last to leave gives the connection back to the pool. */
  async leave(): Promise<void> {
    if (--this.users > 0) return;
    clearInterval(this.timer);
    this.timer = undefined;
    this.connection?.ref();
    await this.steps.run(async () => {
      if (this.users > 0) return this.connection?.unref();
      this.connection?.ref();
      await this.ask('SELECT pg_advisory_unlock_shared($1)', [this.key]).catch(ignoreError);
      this.disconnect(false);
    });
  }

  private async connect(): Promise<void> {
    if (this.connection) return;
    const connection = (await this.pool.connect()) as Connection;
    this.connection = connection;
    connection.on('error', this.onBroken);
    // The lock is shared, because the database may not yet know that an earlier connection has ended.
    await this.ask('SELECT pg_advisory_lock_shared($1)', [this.key]);
    // An open world does not keep Node running.
    connection.unref();
  }

  private disconnect(isBroken: boolean): void {
    const { connection } = this;
    this.connection = null;
    connection?.ref();
    connection?.off('error', this.onBroken);
    connection?.release(isBroken);
  }

  private readonly onBroken = (): void => {
    this.disconnect(true);
    this.renewSoon();
  };

  private async ask<Row>(text: string, values: unknown[]): Promise<Row[]> {
    if (!this.connection) throw new Error('The connection to the database has ended.');
    try {
      return (await this.connection.query({ text, values, query_timeout: QUERY_TIMEOUT })).rows as Row[];
    } catch (error) {
      this.disconnect(true);
      throw error;
    }
  }

  private renewSoon(): void {
    if (this.isRenewing) return;
    this.isRenewing = true;
    // A failure is left to the next renewal. Reads and writes report their own.
    const renewal = this.steps.run(() => this.renew()).catch(ignoreError);
    void renewal.then(() => {
      this.isRenewing = false;
    });
  }

  private async renew(): Promise<void> {
    // `pool.end()` waits for this connection.
    if (this.pool.ending) return this.disconnect(true);
    const leases = [...this.leases];
    if (leases.length === 0) return;
    await this.connect();
    const values = [leases.map(({ token }) => token), leases.map(({ confirmed }) => confirmed)];
    const held = new Set((await this.ask<{ token: string }>(RENEW, values)).map(({ token }) => token));
    for (const lease of leases) if (!held.has(lease.token) && this.leases.delete(lease)) lease.onLost();
  }
}
