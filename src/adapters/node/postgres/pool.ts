// The part of the package `pg` that the store uses. karst does not import that package.
import { invalid } from '../../../base/check.js';

/** A query in the form that `pg` takes. */
export interface PostgresQuery {
  text: string;
  values?: unknown[];
  query_timeout?: number;
}

export interface PostgresQueryable {
  query(query: PostgresQuery): Promise<{ rows: unknown[] }>;
}

/** A connection that has been taken from a pool. */
export interface PostgresConnection extends PostgresQueryable {
  /** With `true`, the connection is closed rather than used again. */
  release(destroy?: boolean): void;
  on(event: 'error', listener: () => void): unknown;
  off(event: 'error', listener: () => void): unknown;
}

/** A `Pool` from the package `pg`, version 8.13 or later. */
export interface PostgresPool extends PostgresQueryable {
  readonly options: { readonly max?: number };
  readonly ending: boolean;
  connect(): Promise<PostgresConnection>;
  on(event: 'error', listener: () => void): unknown;
}

export function checkPool(pool: PostgresPool): void {
  // A `Client` also has `connect` and `query`, but no options.
  const size = pool?.options?.max;
  if (typeof size !== 'number' || typeof pool.connect !== 'function') throw invalid('pool', 'a Pool from "pg"', pool);
  // The leases keep one connection, so reads and writes would wait for ever.
  if (size < 2) throw invalid("The pool's max", 'at least 2', size);
}

export async function rowsOf<Row>(source: PostgresQueryable, text: string, values?: unknown[]): Promise<Row[]> {
  return (await source.query({ text, values })).rows as Row[];
}

/** `pg` reports a broken connection by failing its queries, and also by an event that ends the process if unheard. */
export const ignoreError = (): void => {};
