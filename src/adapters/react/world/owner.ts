// One provider's hold on its world, through changes of options, unmounting and hot reloads.
import type { WorldOptions } from '../../../world/types.js';
import { isHotReloading } from './hot-reload.js';
import { OwnedWorld } from './owned-world.js';

export class WorldOwner {
  private owned: OwnedWorld | null = null;
  private release: (() => void) | null = null;

  /** Returns the present world if the options still describe it, and otherwise replaces it. */
  open(options: WorldOptions): OwnedWorld {
    if (this.owned?.matches(options)) return this.owned;
    this.release?.();
    this.owned = OwnedWorld.open(options);
    this.release = this.owned.hold();
    return this.owned;
  }

  /** The provider's effect. Its clean-up gives the world up, unless the effect runs again at once. */
  mount(): () => void {
    this.release ??= this.owned?.hold() ?? null;
    this.owned?.stopWaiting();
    return () => {
      if (!this.release) return;
      if (isHotReloading()) this.owned?.waitForRemount();
      this.release();
      this.release = null;
    };
  }
}
