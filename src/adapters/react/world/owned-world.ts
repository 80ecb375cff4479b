// A world that a provider has opened. It is disposed when the provider, and every component that uses it, has let go.
import type { Backend } from '../../../base/backend.js';
import { createWorld } from '../../../world/create.js';
import type { World, WorldOptions } from '../../../world/types.js';
import { isSameValue } from '../same-value.js';

/** In milliseconds: how long a world waits for its provider to come back after a hot reload. */
const REMOUNT_WAIT = 30_000;

/** The worlds whose providers a hot reload has unmounted, each with the function that ends its wait. */
const waiting = new Map<OwnedWorld, () => void>();

/** The options that say which world it is. The others only say how to run it, and must not cost its edits. */
function identityOf({ seed, terrain, voxelSize, snapshot, store }: WorldOptions): object {
  return { seed, terrain, voxelSize, snapshot, store: store?.name };
}

export class OwnedWorld {
  readonly opening: Promise<World>;
  private readonly controller = new AbortController();
  private holders = 0;
  private hasFailed = false;
  private backend: Backend | null;

  private constructor(readonly options: WorldOptions) {
    this.backend = options.backend ?? null;
    this.opening = createWorld({ ...options, signal: this.controller.signal });
    // The provider throws the error when it renders, if it is still mounted.
    this.opening.catch(() => {
      this.hasFailed = true;
    });
  }

  /** Takes over the same world from before a hot reload, or opens a new one. The caller must hold it at once. */
  static open(options: WorldOptions): OwnedWorld {
    for (const [owned, stopWaiting] of waiting) {
      const isWanted = !owned.hasFailed && owned.matches(options);
      if (isWanted || (options.store && options.store.name === owned.options.store?.name)) stopWaiting();
      if (isWanted) return owned;
    }
    return new OwnedWorld(options);
  }

  matches(options: WorldOptions): boolean {
    return isSameValue(identityOf(this.options), identityOf(options));
  }

  async setBackend(backend: Backend | null): Promise<void> {
    if (backend === this.backend) return;
    this.backend = backend;
    await (await this.opening).useBackend(backend);
  }

  /** Keeps the world open until the returned function is called. */
  hold(): () => void {
    this.holders++;
    return () => {
      this.holders--;
      // The delay lets the game's own clean-ups use the world, and lets an effect that runs again take hold again.
      setTimeout(() => this.holders === 0 && this.close());
    };
  }

  /** Keeps the world open for a while, for `open` to find. */
  waitForRemount(): void {
    if (waiting.has(this)) return;
    const release = this.hold();
    const stopWaiting = (): void => {
      clearTimeout(timer);
      waiting.delete(this);
      release();
    };
    const timer = setTimeout(stopWaiting, REMOUNT_WAIT);
    waiting.set(this, stopWaiting);
  }

  /** Says that the world has a provider, so that no other takes it over. */
  stopWaiting(): void {
    waiting.get(this)?.();
  }

  private close(): void {
    if (this.controller.signal.aborted) return;
    this.controller.abort();
    // The provider has gone, and its error boundary with it, so a store's failure can only be logged.
    this.opening.then(
      (world) => world.dispose().catch(console.error),
      () => {},
    );
  }
}
