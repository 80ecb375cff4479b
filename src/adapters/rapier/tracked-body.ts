// Watches one rigid body: says where it needs ground, and gets it out of the ground.

import { rotate } from '../../base/maths/rotation.js';
import { add, addScaled, length, subtract, type Vec3, vec3 } from '../../base/maths/vector.js';
import type { Sweep } from '../../features/colliders/swept-blocks.js';
import { isInGround } from '../../terrain/query/raycast.js';
import type { Surface } from '../../terrain/query/surface.js';
import { hasEntered } from './blind-move.js';
import { findWayOut, isDeepInGround } from './burial.js';
import { type Outline, outlineOfBody, placed, solidCollidersOf } from './measure.js';
import type { Origin } from './origin.js';
import type { Body, Collider, Shape, Vehicle } from './rapier-api.js';
import { reachOfControlled, reachOfDynamic, type Step } from './reach.js';

/** Rapier does not say when a collider is resized, so a body that is awake is measured once in this many updates. */
const MEASURING_PERIOD = 16;
/** Updates to wait after finding a body that must stay in the ground. */
const BURIAL_PAUSE = 60;
/** Updates between two looks at whether a piece is buried. There are hundreds of them. */
const PIECE_PAUSE = 8;

export interface BurialRules {
  readonly surface: Surface;
  readonly origin: Origin;
  readonly collisionGroups: number;
  unbury(body: Body): boolean;
}

/** Of Rapier's RigidBodyType. */
const KINEMATIC_VELOCITY_BASED = 3;
const ALL_GROUPS = 0xffffffff;
const interact = (a: number, b: number): boolean => ((a >>> 16) & b) !== 0 && ((b >>> 16) & a) !== 0;
const scratch = vec3(0, 0, 0);

export class Follower {
  private outline: Outline | null = null;
  private colliderCount = 0;
  private newest: Collider | null = null;
  private newestShape: Shape | undefined;
  private unmeasured = 0;
  /** In the world. */
  position = vec3(NaN, NaN, NaN);
  private pause = 0;

  constructor(
    private readonly body: Body,
    private readonly rules: BurialRules,
    /** Of a piece. One may wrap a hill, or be half built over, so it is buried only if all its cores are. */
    private readonly piece?: Outline,
  ) {}

  /** Null if it sleeps where it was, and so keeps what it has. */
  reach(step: Step, isEdited: boolean, vehicle: Vehicle | undefined): Sweep | null {
    const { body } = this;
    const { origin } = this.rules;
    const { x, y, z } = origin.toWorld(body.translation(scratch));
    const last = this.position;
    const isInPlace = x === last.x && y === last.y && z === last.z;
    const isAsleep = body.isSleeping() && body.isDynamic();
    if (isAsleep && isInPlace && !isEdited && (this.piece || body.numColliders() === this.colliderCount)) return null;

    this.position = vec3(x, y, z);
    const moved = length(subtract(this.position, last));
    const outline = this.piece ?? this.measure(vehicle);
    // An ordinary move ends above the triangles, so the quick test is enough for the rare one that does not.
    const hasJumped = !(moved <= step.voxelSize || moved <= 2 * length(body.linvel()) * step.seconds);
    this.unbury(outline, step, isEdited || hasJumped);
    if (body.isDynamic()) return reachOfDynamic(body, this.position, outline, step, vehicle !== undefined);

    const next = origin.toWorld(body.nextTranslation());
    const isVelocityBased = body.bodyType() === KINEMATIC_VELOCITY_BASED;
    const end = isVelocityBased ? addScaled(this.position, body.linvel(), step.seconds) : next;
    const stride = Math.max(length(subtract(end, this.position)), moved || 0);
    return reachOfControlled(placed(outline, end, body.rotation()), stride, step);
  }

  undoBlindMove(newGround: readonly Collider[]): void {
    const { body } = this;
    const position = this.rules.origin.toRapier(this.position);
    if (newGround.length > 0 && hasEntered(solidCollidersOf(body), subtract(body.translation(), position), newGround)) {
      body.setTranslation(position, true);
    }
  }

  private measure(vehicle: Vehicle | undefined): Outline {
    const count = this.body.numColliders();
    const newest = count > 0 ? this.body.collider(count - 1) : null;
    const isSame = count === this.colliderCount && newest === this.newest && newest?.shape === this.newestShape;
    if (this.outline && isSame && !vehicle && ++this.unmeasured < MEASURING_PERIOD) return this.outline;
    this.newest = newest;
    this.newestShape = newest?.shape;
    this.colliderCount = count;
    this.unmeasured = 0;
    this.outline = outlineOfBody(this.body, vehicle);
    return this.outline;
  }

  private unbury(outline: Outline, { gravity }: Step, isSuspect: boolean): void {
    const { body, rules, position } = this;
    if (outline.cores.length === 0 || (--this.pause > 0 && !isSuspect)) return;
    const inWorld = (core: Vec3): Vec3 => (length(core) > 0 ? add(position, rotate(body.rotation(), core)) : position);
    const isSunk = (core: Vec3): boolean => isInGround(rules.surface, inWorld(core));
    if (this.piece) this.pause = PIECE_PAUSE;
    if (!isSuspect && !isDeepInGround(rules.surface, inWorld(outline.cores[0]))) return;
    if (this.piece ? !outline.cores.every(isSunk) : isSuspect && !outline.cores.some(isSunk)) return;

    const mayMove = this.touchesGround() && rules.unbury(body);
    const move = mayMove && findWayOut(rules.surface, placed(outline, position, body.rotation()), gravity);
    if (!move) {
      this.pause = BURIAL_PAUSE;
      return;
    }
    this.position = add(position, move);
    body.setTranslation(rules.origin.toRapier(this.position), true);
    body.setLinvel(vec3(0, 0, 0), true);
  }

  private touchesGround(): boolean {
    return solidCollidersOf(this.body).some(
      (collider) =>
        interact(collider.collisionGroups(), this.rules.collisionGroups) &&
        interact(collider.solverGroups(), ALL_GROUPS),
    );
  }
}
