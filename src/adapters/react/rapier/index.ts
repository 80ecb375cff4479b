// The entry point `karst/react/rapier`.
export { TerrainColliders, type TerrainCollidersProps } from './terrain-colliders.js';
export { useDestruction } from './use-destruction.js';
