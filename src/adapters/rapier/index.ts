export { createDestruction } from './destruction/create.js';
export type {
  Destruction,
  DestructionEvents,
  DestructionOptions,
  Drop,
  Explosion,
  Piece,
} from './destruction/types.js';
export { createPhysics } from './physics.js';
export type { Physics, PhysicsOptions } from './types.js';
