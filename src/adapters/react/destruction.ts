// A world's destruction, for components anywhere under its provider. It imports no physics, so `karst/react` needs none.
import { useSyncExternalStore } from 'react';
import { destructionOf } from '../../features/destruction/registry.js';
import type { Destruction } from '../../features/destruction/types.js';
import { hostOf } from '../../world/extension.js';
import type { World } from '../../world/types.js';
import { isOpen } from './world/is-open.js';

const listeners = new Set<() => void>();

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const findDestruction = (world: World): Destruction<unknown> | null =>
  (isOpen(world) && destructionOf.get(hostOf(world))) || null;

/** Call it after a destruction has been started or disposed. */
export function announceDestruction(): void {
  for (const listener of listeners) listener();
}

export function useDestructionOf(world: World): Destruction<unknown> | null {
  const read = (): Destruction<unknown> | null => findDestruction(world);
  return useSyncExternalStore(subscribe, read, read);
}
