// Tracks where the rubble is and whether it moves. The GPU's counts arrive late, so later events are added to them.
import { enclosing, grown, type SampleBox } from '../../volume/sample-box.js';
import { AWAKE_VOXELS, BOUNDS, CLUMPS, SURFACE_VOXELS } from './layout.js';
import type { RubbleCounts } from './types.js';

/** The farthest that any voxel moves in a tick, in the rubble's voxels. */
const MAX_TICK_TRAVEL = 1.5;

interface ActivityState {
  /** A box that holds all the rubble, in world voxels. */
  bounds: SampleBox | null;
  /** Whether anything has happened that could wake a sleeping clump. */
  mayWake: boolean;
}

export class RubbleActivity {
  counts: RubbleCounts = { voxels: 0, exposed: 0, awake: 0, clumps: 0 };
  private now: ActivityState = { bounds: null, mayWake: false };
  /** For each count that is under way, what has happened since it was asked for. */
  private readonly pending = new Set<ActivityState & { ticks: number }>();

  constructor(private readonly ratio: number) {}

  get bounds(): SampleBox | null {
    return this.now.bounds;
  }

  get isAtRest(): boolean {
    return this.counts.voxels === 0 || (!this.now.mayWake && this.counts.awake === 0);
  }

  get isCounting(): boolean {
    return this.pending.size > 0;
  }

  /** Notes an event that may wake clumps, with the change in the count of voxels and a box around any new ones. */
  note(voxels = 0, box?: SampleBox): void {
    this.counts = {
      ...this.counts,
      voxels: this.counts.voxels + voxels,
      awake: this.counts.awake + Math.max(voxels, 0),
    };
    for (const each of [this.now, ...this.pending]) {
      each.mayWake = true;
      if (box) each.bounds = enclosing(each.bounds ?? box, box);
    }
  }

  /** A box that will hold all the rubble after so many more ticks. */
  boundsAfter(ticks: number): SampleBox | null {
    return this.now.bounds && this.after(ticks, this.now.bounds);
  }

  noteTicks(ticks: number): void {
    for (const each of this.pending) each.ticks += ticks;
    this.now.bounds = this.boundsAfter(ticks);
  }

  async take(reading: Promise<Int32Array>, isDisturbed: boolean): Promise<void> {
    const since = { bounds: null as SampleBox | null, mayWake: isDisturbed, ticks: 0 };
    this.pending.add(since);
    const counters = await reading;
    // A later count has come in first.
    if (!this.pending.has(since)) return;
    for (const each of this.pending) {
      this.pending.delete(each);
      if (each === since) break;
    }
    const [minX, minY, minZ, maxX, maxY, maxZ] = Array.from(counters.subarray(BOUNDS, BOUNDS + 6), (bound, i) =>
      i < 3 ? -Math.ceil(bound * this.ratio) : Math.ceil(bound * this.ratio),
    );
    const counted = counters[CLUMPS] > 0 ? grown({ minX, minY, minZ, maxX, maxY, maxZ }, 2) : null;
    const box = counted && since.bounds ? enclosing(counted, since.bounds) : (counted ?? since.bounds);
    this.now = { bounds: box && this.after(since.ticks, box), mayWake: since.mayWake };
    const { voxels } = this.counts;
    this.counts = {
      voxels,
      exposed: counters[SURFACE_VOXELS],
      awake: counters[AWAKE_VOXELS],
      clumps: counters[CLUMPS],
    };
  }

  private after(ticks: number, box: SampleBox): SampleBox {
    return grown(box, Math.ceil(ticks * MAX_TICK_TRAVEL * this.ratio));
  }
}
