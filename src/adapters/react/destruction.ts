// A world's destruction, for components anywhere under its provider. It imports no physics, so `karst/react` needs none.
import { useCallback, useSyncExternalStore } from 'react';
import { destructionOf, watchDestruction } from '../../features/destruction/registry.js';
import type { Destruction } from '../../features/destruction/types.js';
import { hostOf } from '../../world/extension.js';
import type { World } from '../../world/types.js';
import { isOpen } from './world/is-open.js';

export const findDestruction = (world: World): Destruction<unknown> | null =>
  (isOpen(world) && destructionOf(hostOf(world))) || null;

export function useDestructionOf(world: World): Destruction<unknown> | null {
  const subscribe = useCallback(
    (listener: () => void) => (isOpen(world) ? watchDestruction(hostOf(world), listener) : () => {}),
    [world],
  );
  const read = (): Destruction<unknown> | null => findDestruction(world);
  return useSyncExternalStore(subscribe, read, read);
}
