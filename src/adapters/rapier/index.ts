// The entry point `karst/rapier`.

export type { DestructionOptions, Drop, Explosion } from '../../features/destruction/types.js';
export { createDestruction, createPhysics } from './physics.js';
export type { Destruction, DestructionEvents, Physics, PhysicsOptions, Piece } from './types.js';
