// The browser keeps one world for each terrain and seed.
import { createWorld, indexedDbStore, type KarstError, type World, type WorldOptions, type WorldStore } from 'karst';
import { firstRevision } from '../landmarks/landmarks.js';
import { LANDS } from '../scenery/lands.js';
import { messageOf } from '../ui/messages.js';
import { writeNote } from '../world/notes.js';
import type { WorldName } from '../world/settings.js';

export interface OpenedWorld {
  world: World;
  name: WorldName;
  /** Why it has no store, for the player. Null if it has one. */
  whyNotKept: string | null;
}

/** Alpine's store has no terrain in its name: renaming it would hide the worlds that players have there. */
const storeOf = ({ terrain, seed }: WorldName): WorldStore =>
  indexedDbStore(`karst-demo-${terrain === 'alpine' ? '' : `${terrain}-`}seed-${seed}`);

const terrainOf = ({ terrain, seed }: WorldName): WorldOptions => ({ seed, terrain: LANDS[terrain].terrain() });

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

async function create({ terrain, seed }: WorldName, options: WorldOptions): Promise<Omit<OpenedWorld, 'whyNotKept'>> {
  const name = { terrain, seed };
  const world = await createWorld({ ...terrainOf(name), ...options });
  // A save holds the ground, but not the sea, the sky or which way is up.
  writeNote(world, 'terrain', terrain);
  return { world, name };
}

async function withoutStore(cause: unknown, name: WorldName, snapshot?: Uint8Array): Promise<OpenedWorld> {
  return { ...(await create(name, { snapshot })), whyNotKept: explain(cause) };
}

const tryStore = (name: WorldName, store: WorldStore, snapshot?: Uint8Array): Promise<OpenedWorld> =>
  create(name, { snapshot, store }).then(
    (created) => ({ ...created, whyNotKept: null }),
    (error) => withoutStore(error, name, snapshot),
  );

/** If the store cannot be had, the game goes on without it. */
export const openWorld = (name: WorldName): Promise<OpenedWorld> => tryStore(name, storeOf(name));

/** What taking a world's store would cost, and the way to do it. */
export interface Replacement {
  /** The work that is in the store now, if any. */
  overwrites: 'edits' | 'unreadable' | null;
  open(): Promise<OpenedWorld>;
}

/**
 * Prepares to put a save, or else untouched terrain, in the place of a stored world. `holder` is the world of this page
 * that has that store, if one does; dispose it before `open`. Throws if another tab has the store.
 */
export async function planReplacement(
  name: WorldName,
  holder: World | null,
  snapshot?: Uint8Array,
): Promise<Replacement> {
  const open = (): Promise<OpenedWorld> => tryStore(name, overwriting(storeOf(name)), snapshot);
  try {
    const stored = holder ?? (await createWorld({ ...terrainOf(name), store: storeOf(name), workers: 0 }));
    const isEdited = stored.revision > firstRevision(stored);
    if (!holder) await stored.dispose();
    return { overwrites: isEdited ? 'edits' : null, open };
  } catch (error) {
    if (codeOf(error) === 'store-locked') throw new Error('That world is open in another tab. Close that tab first.');
    if (!isOutOfReach(error)) return { overwrites: 'unreadable', open };
    // Even if the store comes free meanwhile: the player was not asked about what it holds.
    return { overwrites: null, open: () => withoutStore(error, name, snapshot) };
  }
}
