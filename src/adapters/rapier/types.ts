import type { Vec3 } from '../../base/maths/vector.js';
import type { Body, Collider } from './rapier-api.js';

export interface PhysicsOptions<GameBody = Body> {
  /** The point of the world that is Rapier's (0, 0, 0) at first. Default (0, 0, 0). */
  origin?: Vec3;
  /** Of the ground. Default 0.5. */
  friction?: number;
  /** Of the ground. Default 0. */
  restitution?: number;
  /** Of the ground, in Rapier's form: 16 bits of membership above 16 bits of filter. Default 0xffffffff. */
  collisionGroups?: number;
  /** Metres of ground to keep round each body, beyond what it can touch in a step. Default 0. */
  margin?: number;
  /** Which bodies get ground. Asked in each update, of every enabled body that is not fixed. Default: all. */
  follow?: (body: GameBody) => boolean;
  /** Which bodies are moved out of the ground when they are found inside it. Default: the dynamic ones. */
  unbury?: (body: GameBody) => boolean;
}

/** The type of the game's bodies is carried on to `createDestruction`. */
export interface Physics<_GameBody = Body> {
  /** The point of the world that is Rapier's (0, 0, 0). Add it to a position from Rapier to get one in the world. */
  readonly origin: Readonly<Vec3>;
  /** Moves the origin. All that is in the Rapier world keeps its place in karst's. Call it just before `update`. */
  setOrigin(origin: Vec3): void;
  /** Call it before each step of the Rapier world, after adding, moving and pushing bodies. */
  update(): void;
  /** Whether a collider, or the handle of one, is part of the ground. */
  isTerrain(collider: { readonly handle: number } | number): boolean;
  /** Keeps ground round a collider that has no body, until it is removed. Returns the function that stops sooner. */
  followCollider(collider: Collider): () => void;
  /** Removes the ground's colliders. Safe to call twice, and after either world has ended. */
  dispose(): void;
}
