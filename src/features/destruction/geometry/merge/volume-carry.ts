// The world cannot hold less than about a voxel to order. So what one small piece adds too much or too little is made
// up by the next, and a heap of them keeps its total.
import { clamp, length, subtract } from '../../../../base/maths/vector.js';
import type { Placed } from '../placed.js';

export class Tally {
  /** In cubic metres, with and without the last plan. */
  private owed = 0;
  private owedBefore = 0;
  private last: Pick<Placed, 'pose' | 'volume'> | null = null;

  /** The most that is owed either way, and the size of the pieces that take part. */
  constructor(private readonly voxelVolume: number) {}

  /** `plan` is given the cubic metres to add. */
  async keep<Plan extends { volume: number }>(placed: Placed, plan: (target: number) => Promise<Plan>): Promise<Plan> {
    const { volume, pose } = placed;
    const { last, voxelVolume } = this;
    if (volume >= voxelVolume) return plan(volume);
    // The same piece again: its last plan was not carried out.
    if (last?.volume === volume && length(subtract(last.pose.position, pose.position)) === 0)
      this.owed = this.owedBefore;
    this.owedBefore = this.owed;
    this.last = { volume, pose };
    const target = Math.max(volume + this.owed, 0);
    this.owed += volume - target;
    const planned = await plan(target);
    this.owed = clamp(this.owed + target - planned.volume, -voxelVolume, voxelVolume);
    return planned;
  }
}
