// Queries in a frame, which cannot wait for a server's ground.
import { KarstError } from 'karst';

/** Null if the query meets ground that has not arrived. */
export function ifLoaded<Result>(query: () => Result): Result | null {
  try {
    return query();
  } catch (error) {
    if (error instanceof KarstError && error.code === 'not-loaded') return null;
    throw error;
  }
}
