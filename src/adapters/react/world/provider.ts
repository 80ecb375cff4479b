// `<WorldProvider>`: opens a world, or takes the game's, and gives it to the components inside.
import * as React from 'react';
import {
  createElement,
  type ReactNode,
  use,
  useEffect,
  useInsertionEffect,
  useLayoutEffect,
  useMemo,
  useState,
} from 'react';
import { checkMembers } from '../../../base/check.js';
import { KarstError } from '../../../base/error.js';
import { checkStore } from '../../../terrain/save/stores/store.js';
import { hostOf } from '../../../world/extension.js';
import type { World, WorldOptions } from '../../../world/types.js';
import { useFail } from '../use-fail.js';
import { WorldContext } from './context.js';
import type { OwnedWorld } from './owned-world.js';
import { WorldOwner } from './owner.js';

export interface WorldProviderProps extends Omit<WorldOptions, 'signal'> {
  /** A world of the game's own, in place of all the other props. The provider never disposes of it. */
  world?: World;
  children?: ReactNode;
}

const PROPS = Object.keys({
  seed: true,
  terrain: true,
  voxelSize: true,
  workers: true,
  createWorker: true,
  snapshot: true,
  store: true,
  replace: true,
  memory: true,
  undoMemory: true,
  backend: true,
  world: true,
  children: true,
} satisfies Record<keyof WorldProviderProps, true>);

/** React before 19.2 has no `<Activity>`, and skips the clean-up of an insertion effect that `<Suspense>` hides. */
const SKIPS_HIDDEN_CLEAN_UPS = !('Activity' in React);

interface OpenedProps {
  owned: OwnedWorld;
  backend: WorldOptions['backend'];
  children?: ReactNode;
}

function OpenedWorld({ owned, backend, children }: OpenedProps): ReactNode {
  const world = use(owned.opening);
  const fail = useFail();
  useEffect(() => void owned.setBackend(backend ?? null).catch(fail), [owned, backend, fail]);
  const value = useMemo(() => ({ world, hold: () => owned.hold() }), [owned, world]);
  return createElement(WorldContext, { value }, children);
}

/**
 * React throws away a first render that suspends, without telling the component. So this one mounts empty, opens the
 * world in an effect, whose clean-up is certain, and only then suspends.
 */
function OwningProvider({ options, children }: { options: WorldOptions; children?: ReactNode }): ReactNode {
  const [owner] = useState(() => new WorldOwner());
  const [owned, setOwned] = useState<OwnedWorld | null>(null);
  const isCurrent = owned?.matches(options);
  // Only an insertion effect lasts while `<Suspense>` or `<Activity>` hides the component.
  useInsertionEffect(() => owner.mount(), [owner]);
  useEffect(() => (SKIPS_HIDDEN_CLEAN_UPS ? owner.mount() : undefined), [owner]);
  useLayoutEffect(() => {
    if (!isCurrent) setOwned(owner.open(options));
  });
  return owned && isCurrent ? createElement(OpenedWorld, { owned, backend: options.backend }, children) : null;
}

function GivenWorld({ world, children }: { world: World; children?: ReactNode }): ReactNode {
  const value = useMemo(() => {
    hostOf(world);
    return { world };
  }, [world]);
  return createElement(WorldContext, { value }, children);
}

/**
 * Opens a world with `createWorld`'s options, suspends until it is ready, and disposes of it on unmounting. It works
 * inside or outside `<Canvas>`. Only a change to `seed`, `terrain`, `voxelSize`, `snapshot` or the name of `store`
 * opens another world, and those are compared by content.
 *
 * @example
 * ```tsx
 * import { Canvas } from '@react-three/fiber';
 * import { indexedDbStore, terrains } from 'karst';
 * import { TerrainView, WorldProvider } from 'karst/react';
 *
 * export const App = () => (
 *   <WorldProvider terrain={terrains.islands()} store={indexedDbStore('islands')}>
 *     <Canvas>
 *       <TerrainView />
 *     </Canvas>
 *   </WorldProvider>
 * );
 * ```
 */
export function WorldProvider(props: WorldProviderProps): ReactNode {
  const { world, children, ...options } = checkMembers(props, 'the props of <WorldProvider>', PROPS);
  if (world === undefined) {
    if (options.store !== undefined) checkStore(options.store);
    return createElement(OwningProvider, { options }, children);
  }
  const [extra] = Object.entries(options).find(([, value]) => value !== undefined) ?? [];
  if (extra) {
    throw new KarstError('invalid-argument', `<WorldProvider> was given a world, so it cannot also take ${extra}.`);
  }
  return createElement(GivenWorld, { world }, children);
}
