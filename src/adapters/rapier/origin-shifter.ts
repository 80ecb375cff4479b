// Moves the origin: shifts the game's bodies and colliders so that each keeps its place in the world.

import { add, largestComponent, subtract, type Vec3, vectorAt } from '../../base/maths/vector.js';
import type { PhysicsOrigin } from './origin.js';
import { BODY_TYPE, type Body, type Collider, type RapierWorld } from './rapier-api.js';

/** In Rapier's length units. A shift wakes a sleeping body, which then settles by less than this. */
const SETTLING = 0.01;

interface ShiftedPosition {
  /** The exact position, kept so that a trip to a distant origin and back rounds nothing. */
  readonly inWorld: Vec3;
  /** The position as Rapier rounded it. */
  readonly inRapier: Vec3;
  readonly wasAsleep: boolean;
}

/** Rapier reuses a contact while its two colliders stay together, with points that a shift has made untrue. */
function renewContacts(collider: Collider): void {
  const groups = collider.solverGroups();
  collider.setSolverGroups(~groups >>> 0);
  collider.setSolverGroups(groups);
}

export class OriginShifter {
  /** Where the last shift put each body and collider. */
  private readonly positions = new WeakMap<Body | Collider, ShiftedPosition>();
  /** Sleeping bodies that the origin has left out of range. They are disabled, since the shift would wake them. */
  private readonly paused = new Set<Body>();

  constructor(
    private readonly rapierWorld: RapierWorld,
    private readonly origin: PhysicsOrigin,
  ) {}

  /** Moves everything but the terrain's colliders, which `TerrainColliders` moves itself. */
  shift(to: Vec3, terrainHandles: ReadonlySet<number>): void {
    const { rapierWorld, origin } = this;
    const from = origin.position;
    const by = subtract(from, to);
    origin.position = to;
    rapierWorld.forEachRigidBody((body) => {
      // The frame of a soft body follows its particles.
      if (!body.isSoftFrame?.()) this.shiftBody(body, from);
    });
    rapierWorld.forEachCollider((collider) => {
      if (!collider.parent() && !terrainHandles.has(collider.handle)) this.place(collider, from, false);
      renewContacts(collider);
    });
    rapierWorld.forEachSoftBody?.((body) => {
      const positions = body.particlePositions();
      for (let i = 0; i < positions.length; i += 3) body.setParticlePosition(i / 3, add(vectorAt(positions, i), by));
    });
    rapierWorld.propagateModifiedBodyPositionsToColliders();
    this.resume();
  }

  /** Enables the paused bodies that are in range again, or all of them. */
  resume(isForAll = false): void {
    const { rapierWorld, origin, paused } = this;
    for (const body of paused) {
      const exists = rapierWorld.getRigidBody(body.handle) === body;
      if (exists && !isForAll && origin.isTooFar(origin.toWorld(body.translation()))) continue;
      paused.delete(body);
      if (exists) body.setEnabled(true);
    }
  }

  private shiftBody(body: Body, from: Vec3): void {
    const move =
      body.bodyType() === BODY_TYPE.kinematicPositionBased && subtract(body.nextTranslation(), body.translation());
    const { inWorld, wasAsleep } = this.place(body, from, body.isSleeping());
    if (move && largestComponent(move) > 0) body.setNextKinematicTranslation(add(this.origin.toRapier(inWorld), move));
    if (wasAsleep && !body.isFixed() && body.isEnabled() && this.origin.isTooFar(inWorld)) {
      body.setEnabled(false);
      this.paused.add(body);
    }
  }

  private place(subject: Body | Collider, from: Vec3, isAsleep: boolean): ShiftedPosition {
    const [last, now] = [this.positions.get(subject), subject.translation()];
    const moved = last ? largestComponent(subtract(now, last.inRapier)) : Infinity;
    const inWorld = last && moved === 0 ? last.inWorld : add(now, from);
    const wasAsleep = isAsleep || (!!last?.wasAsleep && moved < SETTLING * this.rapierWorld.lengthUnit);
    subject.setTranslation(this.origin.toRapier(inWorld), false);
    const place = { inWorld, inRapier: subject.translation(), wasAsleep };
    this.positions.set(subject, place);
    return place;
  }
}
