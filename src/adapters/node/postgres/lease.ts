// One writer's hold on a world. Each opening gives the world a new fencing token, and each read and write names its
// token, so a writer that has been succeeded can do neither.
import { KarstError } from '../../../base/error.js';
import { Holder, LEASE_END, type Renewable } from './holder.js';
import { ignoreError, type PostgresPool, rowsOf } from './pool.js';

/**
 * The condition for a world's row, given a lease's `values`. Fewer writes than were confirmed mean that the database has
 * gone back to an earlier state, to which the writer's next changes would not fit.
 */
export const IS_HELD = 'token = $1 AND writes >= $2';

// The holder's advisory lock can be had only if its connection has ended. A locked row is in use by another writer.
const TAKE = `
  UPDATE karst_worlds SET token = DEFAULT, writes = 0, holder = $2, expires = ${LEASE_END}
  WHERE id = (
    SELECT id FROM karst_worlds
    WHERE name = $1 AND CASE
      WHEN name <> $1 THEN false
      WHEN holder IS NULL OR expires < clock_timestamp() THEN true
      ELSE pg_try_advisory_xact_lock(holder)
    END
    FOR UPDATE SKIP LOCKED
  )
  RETURNING token::text`;

export class Lease implements Renewable {
  confirmed = 0;

  private constructor(
    readonly pool: PostgresPool,
    private readonly name: string,
    readonly token: string,
    readonly onLost: () => void,
  ) {}

  /** Null if another writer has the world. `onLost` is called if a renewal finds that the lease has been taken away. */
  static async take(pool: PostgresPool, name: string, onLost: () => void): Promise<Lease | null> {
    const holder = Holder.of(pool);
    let lease: Lease | null = null;
    try {
      await holder.enter();
      const [taken] = await rowsOf<{ token: string }>(pool, TAKE, [name, holder.key]);
      if (taken) lease = new Lease(pool, name, taken.token, onLost);
    } finally {
      if (lease) holder.leases.add(lease);
      else await holder.leave();
    }
    return lease;
  }

  get values(): unknown[] {
    return [this.token, this.confirmed];
  }

  async isHeld(): Promise<boolean> {
    return (await rowsOf(this.pool, `SELECT FROM karst_worlds WHERE ${IS_HELD}`, this.values)).length > 0;
  }

  lostError(): KarstError {
    const cause = `Another writer has taken "${this.name}", or the database has deleted it or lost its last writes.`;
    return new KarstError('store-locked', `${cause} This world can store nothing more, so dispose it.`);
  }

  async release(): Promise<void> {
    const holder = Holder.of(this.pool);
    holder.leases.delete(this);
    const free = 'UPDATE karst_worlds SET holder = NULL, expires = NULL WHERE token = $1';
    // If the database cannot be reached, the lease lapses by itself.
    await rowsOf(this.pool, free, [this.token]).catch(ignoreError);
    await holder.leave();
  }
}
