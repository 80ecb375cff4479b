// The browser keeps one world for each seed.
import {
  createWorld,
  indexedDbStore,
  type KarstError,
  terrains,
  type World,
  type WorldOptions,
  type WorldStore,
} from 'karst';
import { messageOf } from '../hud.js';

export interface OpenedWorld {
  world: World;
  /** Why it has no store, for the player. Null if it has one. */
  whyNotKept: string | null;
}

const storeOf = (seed: number): WorldStore => indexedDbStore(`karst-demo-seed-${seed}`);

const terrainOf = (seed: number): WorldOptions => ({ seed, terrain: terrains.alpine() });

const codeOf = (error: unknown): string => (error as KarstError).code;

/** In use elsewhere, or refused by the browser. */
const isOutOfReach = (error: unknown): boolean =>
  codeOf(error) === 'store-locked' || codeOf(error) === 'store-failed' || typeof indexedDB === 'undefined';

function explain(error: unknown): string {
  if (codeOf(error) === 'store-locked') return 'It is open in another tab: close that one, and reload.';
  if (isOutOfReach(error)) return `The browser refuses storage. ${messageOf(error)}`;
  return `${messageOf(error)} It is left as it is, until you import a save or start afresh.`;
}

/** Seems empty, and deletes its old records in its first write. So it always holds one whole world, old or new. */
function overwriting(store: WorldStore): WorldStore {
  return {
    name: store.name,
    async open() {
      const opened = await store.open();
      let deletions: [string, null][] = [];
      return (
        opened && {
          async read() {
            deletions = Array.from(await opened.read(), ([key]) => [key, null]);
            return [];
          },
          async write(changes) {
            await opened.write(new Map([...deletions, ...changes]));
            deletions = [];
          },
          close: () => opened.close(),
        }
      );
    },
  };
}

async function withoutStore(cause: unknown, seed: number, snapshot?: Uint8Array): Promise<OpenedWorld> {
  return { world: await createWorld({ ...terrainOf(seed), snapshot }), whyNotKept: explain(cause) };
}

const tryStore = (seed: number, store: WorldStore, snapshot?: Uint8Array): Promise<OpenedWorld> =>
  createWorld({ ...terrainOf(seed), snapshot, store }).then(
    (world) => ({ world, whyNotKept: null }),
    (error) => withoutStore(error, seed, snapshot),
  );

/** If the store cannot be had, the game goes on without it. */
export const openWorld = (seed: number): Promise<OpenedWorld> => tryStore(seed, storeOf(seed));

/** What taking a seed's store would cost, and the way to do it. */
export interface Replacement {
  /** The work that is in the store now, if any. */
  overwrites: 'edits' | 'unreadable' | null;
  open(): Promise<OpenedWorld>;
}

/**
 * Prepares to put a save, or else untouched terrain, in the place of a seed's world. `holder` is the world of this page
 * that has that store, if one does; dispose it before `open`.
 */
export async function planReplacement(seed: number, holder: World | null, snapshot?: Uint8Array): Promise<Replacement> {
  const open = (): Promise<OpenedWorld> => tryStore(seed, overwriting(storeOf(seed)), snapshot);
  try {
    const stored = holder ?? (await createWorld({ ...terrainOf(seed), store: storeOf(seed), workers: 0 }));
    if (!holder) await stored.dispose();
    return { overwrites: stored.revision > 0 ? 'edits' : null, open };
  } catch (error) {
    if (!isOutOfReach(error)) return { overwrites: 'unreadable', open };
    // Even if the store comes free meanwhile: the player was not asked about what it holds.
    return { overwrites: null, open: () => withoutStore(error, seed, snapshot) };
  }
}
