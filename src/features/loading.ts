// Reads of ground that may be only in the store, for features that have no caller to pass a failure on to.
import { isReadFailure, KarstError } from '../base/error.js';
import { sleep } from '../base/threads/platform.js';
import { isStoreFailure, reportAndRest } from '../terrain/paging/retry.js';
import type { GroundHost } from '../world/extension.js';

/** In milliseconds. */
const RETRY = 250;

const isNotLoaded = (error: unknown): boolean => error instanceof KarstError && error.code === 'not-loaded';

/** Reports a failed read, and resolves when it is time to try again. A disposed world hears nothing of it. */
export async function restAfter(host: GroundHost, failure: KarstError): Promise<void> {
  try {
    host.checkOpen();
  } catch {
    return;
  }
  await reportAndRest(host.reportError, failure);
}

/** As `host.whenLoaded`, but it tries again for as long as the store fails. */
export async function untilLoaded<Result>(host: GroundHost, read: () => Result): Promise<Result> {
  for (;;) {
    try {
      return await host.whenLoaded(read);
    } catch (error) {
      if (!isStoreFailure(error)) throw error;
      await restAfter(host, error);
      host.checkOpen();
    }
  }
}

/** Reads the ground within a frame, which can neither wait nor throw. */
export class FrameReader {
  /** How many loads have ended. Until it changes, a read that has failed is likely to fail again. */
  loads = 0;
  private isLoading = false;

  constructor(private readonly host: GroundHost) {}

  /**
   * Undefined if the ground cannot be read yet. It is then loaded for a later frame, one read at a time. That calls `read`
   * again between frames, so it must read nothing else that may change.
   */
  read<Result>(read: () => Result): Result | undefined {
    try {
      return read();
    } catch (error) {
      if (!isNotLoaded(error) && !isReadFailure(error)) throw error;
      if (!this.isLoading) void this.load(read);
      return undefined;
    }
  }

  private async load(read: () => unknown): Promise<void> {
    const { host } = this;
    this.isLoading = true;
    // Ground that a server does not send is no failure. What needs it waits.
    await host.whenLoaded(read).catch((error) => (isNotLoaded(error) ? sleep(RETRY) : restAfter(host, error)));
    this.isLoading = false;
    this.loads++;
  }
}
