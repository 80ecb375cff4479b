// All that destruction needs of a physics engine. adapters/rapier/piece-physics.ts implements it for Rapier.
//
// Units are metres, seconds, kilograms and radians. Points are in the world's coordinates unless a member says otherwise,
// so an engine with an origin of its own converts them. Giving bodies the terrain to collide with is the engine's job.

import type { KarstError } from '../../base/error.js';
import type { Quat } from '../../base/maths/rotation.js';
import { largestComponent, subtract, type Vec3 } from '../../base/maths/vector.js';
import type { ContactMaterial } from '../colliders/contact-material.js';
import type { PieceShape } from './geometry/piece-data.js';

export interface BodyState {
  /** The centre of mass. */
  readonly center: Vec3;
  readonly rotation: Quat;
  /** The linear velocity of the centre of mass, and the angular velocity. */
  readonly velocity: Vec3;
  readonly spin: Vec3;
}

/** Where a body met another collider in the last step. */
export interface BodyContact {
  /** The point of contact, from the body's centre of mass and before its rotation. */
  readonly localPoint: Vec3;
  /** A unit vector in the world, towards the body. */
  readonly normal: Vec3;
  readonly otherColliderId: number;
}

/** The rigid body of one piece. Once `exists` is false, only `remove` is called. */
export interface RigidBody {
  /** The engine's own body, which the game gets as `piece.body`. */
  readonly native: object;
  /** The body's colliders. Each id is unique in the engine. */
  readonly colliderIds: readonly number[];
  /** False once the body has been removed, which the game may also do behind destruction's back. */
  readonly exists: boolean;
  /** Whether the engine held the body still in the last step, because its ground was not loaded. */
  readonly isWaiting: boolean;
  isSleeping(): boolean;
  getState(): BodyState;
  /** Also wakes the body. */
  setState(state: BodyState): void;
  /** The acceleration that gravity and the game's lasting forces give the body. */
  acceleration(): Vec3;
  /** One contact for each pair of faces that are less than `maxGap` apart. */
  contacts(maxGap: number, against: 'terrain' | 'anything'): BodyContact[];
  /** The point of the solid body that is nearest to `point`, or null if the engine cannot tell. */
  nearestPoint(point: Vec3): Vec3 | null;
  applyImpulse(impulse: Vec3, point: Vec3): void;
  /** A fixed body stays where it is, and other bodies still collide with it. */
  setFixed(isFixed: boolean): void;
  setAngularDamping(damping: number): void;
  /** Locking also stops the spin that the body has. */
  lockRotation(isLocked: boolean): void;
  remove(): void;
}

/** A dynamic body of the game's own, as an explosion sees it. */
export interface PushableBody {
  /** The centre of mass. */
  readonly center: Vec3;
  readonly mass: number;
  /** Half the sides of a box round the body. It is asked only of bodies that are near enough to be pushed. */
  halfSize(): Vec3;
  applyImpulse(impulse: Vec3): void;
}

/** The calls that the engine makes to destruction. */
export interface PhysicsListener {
  /** Called once before each step, and before the terrain's colliders are updated, so that new pieces get ground. */
  beforeStep(): void;
  beforeOriginMoves(newOrigin: Vec3): void;
  /** Called when the physics is disposed. */
  dispose(): void;
}

export interface PiecePhysics {
  /** The duration of one step. */
  readonly timestep: number;
  readonly gravity: Vec3;
  /** The size of a typical body, to which tolerances are scaled: 1 for a game at human scale. */
  readonly lengthUnit: number;
  /** How far above the terrain's surface a body comes to rest. */
  readonly terrainSkin: number;
  /** The engine can move bodies up to `range` from `origin` on each axis. `origin` is the same object until it moves. */
  readonly origin: Vec3;
  readonly range: number;
  /** Destruction sets this while it is running. */
  listener: PhysicsListener | null;

  /** Throws `disposed` once the physics or its world has ended. */
  checkOpen(): void;
  /** Makes a dynamic body from the shape's hulls and mass. It must not throw, since it is called within a commit. */
  createBody(shape: PieceShape, state: BodyState, material: ContactMaterial): RigidBody;
  /** Visits the dynamic bodies that `createBody` did not make. */
  forEachGameBody(visit: (body: PushableBody) => void): void;
  /** The id of a collider that the game has passed in. Throws `invalid-argument` if it is no collider. */
  colliderIdOf(collider: unknown): number;
  /** The error that tells the game of a piece that is out of range, and what to do about it. */
  outOfRangeError(point: Vec3): KarstError;
}

export const isBeyondRange = (physics: PiecePhysics, point: Vec3, origin = physics.origin): boolean =>
  largestComponent(subtract(point, origin)) > physics.range;
