// A build cannot add an exact volume of less than about a voxel. So what one small piece adds too much or too little is
// carried over to the next, and a heap of them keeps its total.

import { clamp, distanceBetween } from '../../../../base/maths/vector.js';
import type { PlacedPiece } from '../piece-data.js';

export class VolumeCarry {
  /** The cubic metres still to be added, with and without the last plan. */
  private owed = 0;
  private owedBefore = 0;
  private last: Pick<PlacedPiece, 'pose' | 'volume'> | null = null;

  /** `voxelVolume` is the most that is carried either way, and only smaller pieces take part. */
  constructor(private readonly voxelVolume: number) {}

  /** Plans the merge of a piece. `fit` is given the cubic metres to add. */
  async plan<Plan extends { volume: number }>(
    placed: PlacedPiece,
    fit: (target: number) => Promise<Plan>,
  ): Promise<Plan> {
    const { volume, pose } = placed;
    const { last, voxelVolume } = this;
    if (volume >= voxelVolume) return fit(volume);
    // The same piece again: its last plan was not carried out.
    if (last?.volume === volume && distanceBetween(last.pose.position, pose.position) === 0)
      this.owed = this.owedBefore;
    this.owedBefore = this.owed;
    this.last = { volume, pose };
    const target = Math.max(volume + this.owed, 0);
    this.owed += volume - target;
    const planned = await fit(target);
    this.owed = clamp(this.owed + target - planned.volume, -voxelVolume, voxelVolume);
    return planned;
  }
}
