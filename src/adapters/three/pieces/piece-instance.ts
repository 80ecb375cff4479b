// One piece as an instance in a batch.

import { Matrix4, Quaternion, Vector3 } from 'three';
import type { Piece } from '../../../features/destruction/types.js';
import { type ChunkBatch, HIDDEN, IN_COLOR, IN_SHADOW } from '../chunks/chunk-batch.js';
import type { PageRange } from '../chunks/geometry-page.js';

const ONE = new Vector3(1, 1, 1);
const [matrix, offset, turn] = [new Matrix4(), new Vector3(), new Quaternion()];

/** A piece's vertices lie where it was ground, and its instance's matrix takes them to where it is. */
export class PieceInstance {
  /** The piece's pose when it was last read, and the pose that is drawn. */
  private readonly goal = { position: new Vector3(), rotation: new Quaternion() };
  private readonly position = new Vector3();
  private readonly rotation = new Quaternion();
  /** What was uploaded. A piece gets another when the world's colours change. */
  readonly mesh: Piece<unknown>['mesh'];
  private isShown = false;
  private hasArrived = false;

  constructor(
    private readonly piece: Piece<unknown>,
    readonly batch: ChunkBatch,
    readonly slot: PageRange,
  ) {
    this.mesh = piece.mesh;
    batch.put(slot, HIDDEN);
    this.readPose();
  }

  /** Reads the piece's pose, and returns whether it has moved since the last call. */
  readPose(): boolean {
    const { goal } = this;
    const { position, rotation } = this.piece;
    turn.set(rotation.x, rotation.y, rotation.z, rotation.w);
    if (goal.position.equals(position as Vector3) && goal.rotation.equals(turn)) return false;
    goal.position.copy(position);
    goal.rotation.copy(turn);
    this.hasArrived = false;
    return true;
  }

  /** Moves the instance by `share` of the way to the pose that was read. It first appears right at that pose. */
  draw(share: number): void {
    const { goal, position, rotation, batch, slot } = this;
    if (this.hasArrived) return;
    this.hasArrived = share === 1 || !this.isShown;
    position.lerp(goal.position, this.hasArrived ? 1 : share);
    rotation.slerp(goal.rotation, this.hasArrived ? 1 : share);
    offset.subVectors(slot.origin, this.piece.home).applyQuaternion(rotation).add(position).sub(batch.position);
    batch.pose(slot, matrix.compose(offset, rotation, ONE));
    if (!this.isShown) batch.put(slot, IN_COLOR | IN_SHADOW);
    this.isShown = true;
  }
}
