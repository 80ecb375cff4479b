// What follows a failed read, where no caller is waiting to be told of it.
import { KarstError } from '../../base/error.js';
import { sleep } from '../../base/threads/platform.js';

/** In milliseconds. */
const REST = 250;

/** Whether a later try may succeed, which is not so for a damaged record. */
export const isStoreFailure = (error: unknown): error is KarstError =>
  error instanceof KarstError && error.code === 'store-failed';

/** Resolves when it is time to try again. */
export function reportAndRest(report: (failure: KarstError) => void, failure: KarstError): Promise<void> {
  report(failure);
  return sleep(REST);
}
