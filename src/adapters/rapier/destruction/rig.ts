// A piece and its rigid body.

import { cornersOf, middleOf, widened } from '../../../base/maths/box.js';
import { NO_ROTATION, rotate, toWorld } from '../../../base/maths/rotation.js';
import { addScaled, length, scale, subtract, type Vec3, vectorAt, ZERO } from '../../../base/maths/vector.js';
import type { PieceShape } from '../../../features/destruction/geometry/types.js';
import type { Joint } from '../joint.js';
import { halfOf, type Outline } from '../measure.js';
import type { Body, Collider, ColliderDesc, Rapier } from '../rapier-api.js';
import type { Finish } from '../terrain-colliders.js';
import { isInWorld, MAX_SPEED } from './check.js';
import type { Entry } from './ledger.js';
import type { Motion } from './motion.js';
import type { Piece } from './types.js';

/** Of Rapier's RigidBodyType. */
const [DYNAMIC, FIXED] = [0, 1];

function colliderOf({ ColliderDesc }: Rapier, hulls: readonly Float32Array[], center: Vec3): ColliderDesc {
  const offset = [center.x, center.y, center.z];
  const parts = hulls.map(
    (hull) => ColliderDesc.convexHull(hull.map((value, i) => value - offset[i % 3])) as ColliderDesc,
  );
  if (parts.length === 1) return parts[0];
  return ColliderDesc.compound(
    parts.map(({ shape }) => shape),
    parts.map(() => ZERO),
    parts.map(() => NO_ROTATION),
  );
}

/** Its cores are its centre, and the outermost corner of its mesh on each side. */
function outlineOf({ bounds, center, mesh: { positions } }: PieceShape): Outline {
  const outermost = [0, 0, 0, 0, 0, 0];
  for (let i = 0; i < positions.length; i++) {
    const axis = i % 3;
    if (positions[i] < positions[outermost[axis] + axis]) outermost[axis] = i - axis;
    if (positions[i] > positions[outermost[axis + 3] + axis]) outermost[axis + 3] = i - axis;
  }
  const corners = outermost.map((i) => subtract(vectorAt(positions, i), center));
  return { center: subtract(middleOf(bounds), center), half: halfOf(bounds), cores: [ZERO, ...corners] };
}

export class Rig {
  readonly piece: Piece;
  readonly body: Body;
  readonly collider: Collider;
  /** In metres: all of it is this near to its centre of mass. */
  readonly radius: number;
  /** Once it has gone: what took its place. */
  heirs: readonly Rig[] | null = null;
  /** Ends when the cuts asked for so far have; and how many those are. */
  turn: Promise<unknown> = Promise.resolve();
  cuts = 0;
  /** Seconds for which it has lain still. */
  stillFor = 0;
  /** Held where it is, to be merged. */
  isFrozen = false;
  /** Held where it is, until the origin comes near enough for Rapier to move it. */
  isOutOfRange = false;
  /** Whether its body has left the world, or moves as nothing can. */
  isAstray = false;

  constructor(
    readonly joint: Joint,
    finish: Finish,
    id: number,
    readonly entry: Entry,
    readonly shape: PieceShape,
  ) {
    const { rapier, rapierWorld, origin } = joint;
    const { rotation, velocity, spin } = entry.motion;
    const center = toWorld(entry.motion, shape.center);
    const { x, y, z } = origin.toRapier(center);
    const moving = rapier.RigidBodyDesc.dynamic().setLinvel(velocity.x, velocity.y, velocity.z).setAngvel(spin);
    const body = rapierWorld.createRigidBody(moving.setTranslation(x, y, z).setRotation(rotation));
    const attach = (hulls: readonly Float32Array[]): Collider => {
      const description = colliderOf(rapier, hulls, shape.center).setCollisionGroups(finish.collisionGroups);
      description.setFriction(finish.friction).setRestitution(finish.restitution);
      return rapierWorld.createCollider(
        description.setMassProperties(shape.mass, ZERO, shape.moments, shape.axes),
        body,
      );
    };
    this.body = body;
    try {
      this.collider = attach(shape.hulls);
    } catch {
      // Rapier refuses a hull that is flat to its floats. A commit must not fail for that.
      const corners = cornersOf(widened(shape.bounds, joint.world.voxelSize / 100));
      this.collider = attach([Float32Array.from(corners.flatMap(({ x, y, z }) => [x, y, z]))]);
    }
    this.isOutOfRange = origin.isTooFar(center);
    if (this.isOutOfRange) body.setBodyType(FIXED, false);
    const outline = outlineOf(shape);
    this.radius = length(outline.center) + length(outline.half);
    joint.tracker.pieces.set(this.body, outline);

    const rig = this;
    const { model, volume, mass, mesh } = shape;
    this.piece = {
      ...{ id, model, scale: shape.scale, volume, mass, mesh, body: this.body },
      ...{ home: { ...entry.home }, revision: entry.revision, volumes: { ...shape.volumes } },
      get position() {
        return { ...rig.read().position };
      },
      get rotation() {
        return { ...rig.read().rotation };
      },
    };
  }

  /** Any call on a body that the game has removed, or whose world it has freed, would crash Rapier. */
  get hasBody(): boolean {
    const { rapierWorld } = this.joint;
    return !!rapierWorld.colliders && rapierWorld.getRigidBody(this.body.handle) === this.body;
  }

  get center(): Vec3 {
    return toWorld(this.read(), this.shape.center);
  }

  /** The acceleration that gravity and the game's forces give it. */
  get pull(): Vec3 {
    const { body, joint, shape } = this;
    return addScaled(scale(joint.rapierWorld.gravity, body.gravityScale()), body.userForce(), 1 / shape.mass);
  }

  /** Its motion now, or the last that is known. */
  read(): Motion {
    const { body, entry } = this;
    if (this.isFrozen || this.isOutOfRange || !this.hasBody) return entry.motion;
    const rotation = body.rotation();
    const [center, velocity, spin] = [this.joint.origin.toWorld(body.translation()), body.linvel(), body.angvel()];
    // What a save could not be opened with, NaN included, must not get into one.
    this.isAstray = !(
      isInWorld(center, this.joint.world.voxelSize) && length(velocity) + length(spin) + rotation.w < MAX_SPEED
    );
    if (!this.isAstray) {
      entry.motion = { position: subtract(center, rotate(rotation, this.shape.center)), rotation, velocity, spin };
    }
    return entry.motion;
  }

  move(motion: Motion): void {
    const { body } = this;
    this.entry.motion = motion;
    body.setTranslation(this.joint.origin.toRapier(toWorld(motion, this.shape.center)), true);
    body.setRotation(motion.rotation, true);
    body.setLinvel(motion.velocity, true);
    body.setAngvel(motion.spin, true);
  }

  freeze(): void {
    this.read();
    this.isFrozen = true;
    this.body.setBodyType(FIXED, false);
  }

  thaw(): void {
    if (!this.isFrozen) return;
    this.isFrozen = false;
    this.release();
  }

  setOutOfRange(isOutOfRange: boolean): void {
    if (isOutOfRange === this.isOutOfRange || !this.hasBody) return;
    this.read();
    this.isOutOfRange = isOutOfRange;
    if (isOutOfRange) this.body.setBodyType(FIXED, false);
    else this.release();
  }

  end(heirs: readonly Rig[]): void {
    this.read();
    this.heirs = heirs;
    this.joint.tracker.pieces.delete(this.body);
    if (this.hasBody) this.joint.rapierWorld.removeRigidBody(this.body);
  }

  private release(): void {
    if (this.isFrozen || this.isOutOfRange || !this.hasBody) return;
    this.body.setBodyType(DYNAMIC, true);
    this.move(this.entry.motion);
  }
}
