// The hooks that give a component the provider's world and its events.
import { useContext, useEffect } from 'react';
import { invalid } from '../../../base/check.js';
import { KarstError } from '../../../base/error.js';
import type { World, WorldEvents } from '../../../world/types.js';
import { useLatest } from '../use-latest.js';
import { WorldContext } from './context.js';

/** As `useWorld`, with the name of the hook or component for the error. */
export function useWorldFor(user: string): World {
  const context = useContext(WorldContext);
  if (!context) throw new KarstError('invalid-argument', `${user} must be used inside a <WorldProvider>.`);
  // A canvas unmounts its scene later than the page around it, and may run frames meanwhile.
  useEffect(() => context.hold?.(), [context]);
  return context.world;
}

/**
 * The world of the nearest `<WorldProvider>`. It stays open until this component's effects have been cleaned up.
 *
 * @example
 * ```tsx
 * import { useWorld } from 'karst/react';
 *
 * export function UndoButton() {
 *   const world = useWorld();
 *   return <button type="button" onClick={() => world.undo()}>Undo</button>;
 * }
 * ```
 */
export function useWorld(): World {
  return useWorldFor('useWorld()');
}

/**
 * Calls `listener` for one of the world's events while the component is mounted. The listener may be new on each render.
 *
 * @example
 * ```tsx
 * import { useWorldEvent } from 'karst/react';
 * import { useState } from 'react';
 *
 * export function Loading() {
 *   const [share, setShare] = useState(0);
 *   useWorldEvent('progress', ({ done, total }) => setShare(done / total));
 *   return share < 1 && <progress value={share} />;
 * }
 * ```
 */
export function useWorldEvent<K extends keyof WorldEvents>(
  event: K,
  listener: (payload: WorldEvents[K]) => void,
): void {
  const world = useWorldFor('useWorldEvent()');
  if (typeof listener !== 'function') throw invalid('listener', 'a function', listener);
  const latest = useLatest(listener);
  useEffect(() => world.on(event, (payload) => latest.current(payload)), [world, event, latest]);
}
