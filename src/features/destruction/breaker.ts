// Replaces pieces by what a cut leaves of them. A cut that finds its piece already broken goes on to the fragments. They
// keep their parent's frame, so the pose that the cut was aimed at still holds.

import { type Box, nearestPointIn, widened } from '../../base/maths/box.js';
import { type Pose, toWorld } from '../../base/maths/rotation.js';
import { distanceBetween } from '../../base/maths/vector.js';
import { shapeBounds } from '../../terrain/edit/brushes/shape-bounds.js';
import { addVolumes, type Cut, type Dig, isCrumb, type PieceShape } from './geometry/piece-data.js';
import type { LivePieces } from './live-pieces.js';
import { velocityAt } from './motion.js';
import type { PieceBody } from './piece-body.js';
import type { SavedPieces } from './saved-pieces.js';

interface CutRequest {
  cut(shape: PieceShape, pose: Pose): Promise<Cut | null>;
  /** A landing adds one to the `cracks` of the fragments. Any other cut resets that count. */
  readonly isLanding?: boolean;
  /** Called at once for each piece that the cut has made or spared. */
  after?(body: PieceBody, pose: Pose): void;
}

/** The cubic metres that cuts removed, by material, and the pieces that they made. */
export interface CutOutcome {
  readonly removed: Record<number, number>;
  readonly bodies: PieceBody[];
}

export class PieceBreaker {
  private seed = 0;

  constructor(
    private readonly live: LivePieces,
    private readonly saved: SavedPieces,
  ) {}

  nextSeed(): number {
    return ++this.seed;
  }

  /** The pieces that may reach into a box. */
  near(box: Box): PieceBody[] {
    return [...this.live.bodies.values()].filter(
      ({ center, radius }) => distanceBetween(nearestPointIn(box, center), center) <= radius,
    );
  }

  dig(edit: Dig): Promise<CutOutcome> {
    const { geometry, env } = this.live;
    const bodies = this.near(widened(shapeBounds(edit.shape), (edit.blend ?? 0) + env.voxelSize));
    return this.apply(bodies, { cut: (shape, pose) => geometry.dig(shape, pose, edit) });
  }

  /** Cuts the pieces in the poses that they have at this call. */
  async apply(bodies: readonly PieceBody[], request: CutRequest): Promise<CutOutcome> {
    const total: CutOutcome = { removed: {}, bodies: [] };
    const outcomes = await Promise.allSettled(bodies.map((body) => this.enqueue(body, body.read(), request, total)));
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
    return total;
  }

  private async enqueue(body: PieceBody, pose: Pose, request: CutRequest, total: CutOutcome): Promise<void> {
    // A piece whose merge the world has begun counts as terrain. Before then, a cut cancels the merge.
    if (this.saved.merging === body.entry) return;
    body.unfreeze();
    body.pendingCuts++;
    let onFragments: Promise<void>[] = [];
    const job = body.cutQueue.then(async () => {
      try {
        if (body.fragments)
          onFragments = body.fragments.map((fragment) => this.enqueue(fragment, pose, request, total));
        else await this.perform(body, pose, request, total);
      } finally {
        body.pendingCuts--;
        this.live.onChange();
      }
    });
    body.cutQueue = job.catch(() => {});
    await job;
    await Promise.all(onFragments);
  }

  private async perform(body: PieceBody, pose: Pose, request: CutRequest, total: CutOutcome): Promise<void> {
    const { live } = this;
    const cut = await request.cut(body.shape, pose);
    live.checkOpen();
    if (body.fragments || !body.rigid.exists) return;
    const fragments = cut ? this.replace(body, cut, request, total) : [body];
    for (const fragment of fragments) request.after?.(fragment, pose);
    live.flushEvents();
  }

  private replace(body: PieceBody, cut: Cut, { isLanding }: CutRequest, total: CutOutcome): PieceBody[] {
    const { live } = this;
    const motion = body.read();
    const cracks = isLanding ? body.entry.cracks + 1 : 0;
    const fragments: PieceBody[] = [];
    const dust = { ...cut.removed };
    for (const shape of cut.shapes) if (isCrumb(shape)) addVolumes(dust, shape.volumes);
    live.remove(body, 'broken', undefined, fragments, dust);
    addVolumes(total.removed, dust);
    for (const shape of cut.shapes) {
      if (!isCrumb(shape)) {
        const velocity = velocityAt(motion, body.shape.center, toWorld(motion, shape.center));
        const entry = { ...body.entry, cracks, motion: { ...motion, velocity } };
        fragments.push(live.add(entry, shape));
      }
    }
    total.bodies.push(...fragments);
    return fragments;
  }
}
