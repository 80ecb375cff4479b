import type { RapierRigidBody } from '@react-three/rapier';
import type { Destruction } from '../../rapier/types.js';
import { useDestructionOf } from '../destruction.js';
import { useWorldFor } from '../world/hooks.js';

/**
 * The destruction of the world's `<TerrainColliders destruction>`, or null while there is none. It works anywhere
 * inside the `<WorldProvider>`.
 *
 * @example
 * ```tsx
 * import { TerrainView } from 'karst/react';
 * import { useDestruction } from 'karst/react/rapier';
 *
 * export function Ground() {
 *   const destruction = useDestruction();
 *   return <TerrainView onClick={({ hit }) => destruction?.explode({ position: hit.point, radius: 5 })} />;
 * }
 * ```
 */
export function useDestruction(): Destruction<RapierRigidBody> | null {
  return useDestructionOf(useWorldFor('useDestruction()')) as Destruction<RapierRigidBody> | null;
}
