// Daylight around a moving eye: a fine grid inside a coarse one, which the workers keep up to date in turn.
import type { Vec3 } from '../../base/maths/vector.js';
import type { SampleBox } from '../../volume/sample-box.js';
import { type ExtensionHost, hostOf, type Unsubscribe } from '../../world/extension.js';
import type { World } from '../../world/types.js';
import { LightCascade } from './cascade.js';
import { OUTER_SPACING } from './grid.js';

const FINE_LOD = 1;
/** The pause between two jobs, so that steady digging takes only a part of one worker. */
const PAUSE_MILLISECONDS = 100;

export class Daylight {
  readonly cascades: readonly [fine: LightCascade, coarse: LightCascade];
  private readonly host: ExtensionHost;
  private readonly unsubscribe: Unsubscribe;
  private nextJobTime = 0;
  /** Counts through the cascades. The coarse one goes first, because the fine one builds on it. */
  private turn = 1;

  constructor(world: World) {
    this.host = hostOf(world);
    const coarse = new LightCascade(FINE_LOD + Math.log2(OUTER_SPACING), world.voxelSize);
    this.cascades = [new LightCascade(FINE_LOD, world.voxelSize, coarse), coarse];
    this.unsubscribe = this.host.onCommit(this.invalidate);
  }

  /** True while further calls to `update` will change the light. */
  get pending(): boolean {
    return this.cascades.some(({ isCurrent }) => !isCurrent);
  }

  /** Moves the grids with the eye, and starts a job for one that is out of date. */
  update(eye: Vec3): void {
    const { cascades, host } = this;
    for (const cascade of cascades) cascade.follow(eye);
    if (!this.pending || performance.now() < this.nextJobTime) return;
    // The cascades take turns, or steady digging would starve the coarse one.
    while (cascades[this.turn % cascades.length].isCurrent) this.turn++;
    host.checkOpen();
    this.nextJobTime = Infinity;
    void cascades[this.turn++ % cascades.length].refresh(host).then(() => {
      cascades[0].checkOuter();
      this.nextJobTime = performance.now() + PAUSE_MILLISECONDS;
    });
  }

  /** From 0 in the dark to 1 under the open sky. It is 1 outside both grids. */
  lightAt(point: Vec3): number {
    return this.cascades[0].lightAt(point) ?? this.cascades[1].lightAt(point) ?? 1;
  }

  dispose(): void {
    this.unsubscribe();
  }

  private readonly invalidate = (changed: readonly SampleBox[]): void => {
    for (const cascade of this.cascades) cascade.invalidate(changed);
  };
}
