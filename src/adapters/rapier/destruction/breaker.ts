// Replaces pieces by what a cut leaves of them. Cuts compose: one that finds its piece gone goes on to the heirs, which
// keep their parent's frame, so the pose that it was aimed at still holds.

import { type Box, widened } from '../../../base/maths/box.js';
import { type Pose, toWorld } from '../../../base/maths/rotation.js';
import { clamp, length, subtract, vec3 } from '../../../base/maths/vector.js';
import type { Cut, Dig, PieceShape } from '../../../features/destruction/geometry/types.js';
import { addVolumes, isCrumb } from '../../../features/destruction/geometry/volumes.js';
import { shapeBounds } from '../../../terrain/edit/brushes/shape-bounds.js';
import type { Ledger } from './ledger.js';
import { velocityAt } from './motion.js';
import type { Rig } from './rig.js';
import type { Roster } from './roster.js';

export interface Blow {
  cut(shape: PieceShape, pose: Pose): Promise<Cut | null>;
  /** A landing adds to the cracks of what it breaks. Any other cut starts the count afresh. */
  readonly isLanding?: boolean;
  /** Hears at once of each piece that the cut has made or spared. */
  after?(rig: Rig, pose: Pose): void;
}

export interface Remains {
  readonly removed: Record<number, number>;
  readonly rigs: Rig[];
}

export class Breaker {
  private seed = 0;

  constructor(
    private readonly roster: Roster,
    private readonly ledger: Ledger,
  ) {}

  nextSeed(): number {
    return ++this.seed;
  }

  /** The pieces that may reach into a box. */
  near({ min, max }: Box): Rig[] {
    return [...this.roster.rigs.values()].filter(({ center, radius }) => {
      const nearest = vec3(clamp(center.x, min.x, max.x), clamp(center.y, min.y, max.y), clamp(center.z, min.z, max.z));
      return length(subtract(nearest, center)) <= radius;
    });
  }

  dig(edit: Dig): Promise<Remains> {
    const { cutter, joint } = this.roster;
    const rigs = this.near(widened(shapeBounds(edit.shape), (edit.blend ?? 0) + joint.world.voxelSize));
    return this.apply(rigs, { cut: (shape, pose) => cutter.dig(shape, pose, edit) });
  }

  /** Aims at the pieces as they lie now. */
  async apply(rigs: readonly Rig[], blow: Blow): Promise<Remains> {
    const remains: Remains = { removed: {}, rigs: [] };
    const outcomes = await Promise.allSettled(rigs.map((rig) => this.enqueue(rig, rig.read(), blow, remains)));
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
    return remains;
  }

  private async enqueue(rig: Rig, pose: Pose, blow: Blow, remains: Remains): Promise<void> {
    // Once the world has taken up a merge, the piece is as good as terrain. Until then, a cut calls the merge off.
    if (this.ledger.merging === rig.entry) return;
    rig.thaw();
    rig.cuts++;
    let handedOn: Promise<void>[] = [];
    const turn = rig.turn.then(async () => {
      try {
        if (rig.heirs) handedOn = rig.heirs.map((heir) => this.enqueue(heir, pose, blow, remains));
        else await this.perform(rig, pose, blow, remains);
      } finally {
        rig.cuts--;
        this.roster.onChange();
      }
    });
    rig.turn = turn.catch(() => {});
    await turn;
    await Promise.all(handedOn);
  }

  private async perform(rig: Rig, pose: Pose, blow: Blow, remains: Remains): Promise<void> {
    const { roster } = this;
    const cut = await blow.cut(rig.shape, pose);
    roster.checkOpen();
    if (rig.heirs || !rig.hasBody) return;
    const heirs = cut ? this.replace(rig, cut, blow, remains) : [rig];
    for (const heir of heirs) blow.after?.(heir, pose);
    roster.announce();
  }

  private replace(rig: Rig, cut: Cut, { isLanding }: Blow, remains: Remains): Rig[] {
    const { roster } = this;
    const motion = rig.read();
    const cracks = isLanding ? rig.entry.cracks + 1 : 0;
    const heirs: Rig[] = [];
    const dust = { ...cut.removed };
    for (const shape of cut.shapes) if (isCrumb(shape)) addVolumes(dust, shape.volumes);
    roster.remove(rig, 'broken', undefined, heirs, dust);
    addVolumes(remains.removed, dust);
    for (const shape of cut.shapes) {
      if (!isCrumb(shape)) {
        const velocity = velocityAt(motion, rig.shape.center, toWorld(motion, shape.center));
        const entry = { ...rig.entry, cracks, motion: { ...motion, velocity } };
        heirs.push(roster.add(entry, shape));
      }
    }
    remains.rigs.push(...heirs);
    return heirs;
  }
}
