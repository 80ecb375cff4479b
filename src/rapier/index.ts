export { createPhysics } from './physics.js';
export type { Physics, PhysicsOptions } from './types.js';
