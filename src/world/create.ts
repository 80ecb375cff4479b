// `createWorld`: checks the options, opens the store, loads any save, and starts the engine.
import { checkBackend } from '../base/backend.js';
import { checkBytes } from '../base/bytes.js';
import { checkBoolean, checkFinite, checkInteger, checkMembers, checkNotNegative, invalid } from '../base/check.js';
import { KarstError } from '../base/error.js';
import { checkVoxelSize, MAX_WORKERS } from '../base/limits.js';
import { clamp } from '../base/maths/vector.js';
import { checkSignal, throwIfAborted, unlessAborted } from '../base/signal.js';
import { coreCount, nextTask, type WorkerLike } from '../base/threads/platform.js';
import { type Pausing, runInSlices } from '../base/threads/steps.js';
import { Arena } from '../generate/compiler/arena.js';
import { compilingProbe, compilingTerrain } from '../generate/compiler/compile.js';
import { coversOf } from '../generate/field/look.js';
import { checkTerrain } from '../generate/field/terrain.js';
import { terrains } from '../generate/terrains/index.js';
import type { TerrainImage } from '../kernels/kernel.js';
import type { MeshingBackend } from '../terrain/jobs/accelerator.js';
import { PagedRecords } from '../terrain/paging/paged-records.js';
import { Pager } from '../terrain/paging/pager.js';
import { FieldSampler } from '../terrain/query/field-sampler.js';
import { entryKey } from '../terrain/save/journal/entry.js';
import { newStateId } from '../terrain/save/journal/journal.js';
import { describe, type WorldDescription } from '../terrain/save/records/description.js';
import { loadDescription, loadState, type Saved, savedFrom } from '../terrain/save/records/load.js';
import { savedMaterials } from '../terrain/save/records/materials.js';
import {
  applyChanges,
  IMPORT_KEY,
  INDEX_KEY,
  isPagedKey,
  NEW_WORLD,
  PAGED_PREFIXES,
  type RecordChanges,
  type Records,
} from '../terrain/save/records/records.js';
import { readSnapshot, SNAPSHOT_NAME, type Snapshot } from '../terrain/save/records/snapshot.js';
import { checkStore, StoreSession } from '../terrain/save/stores/store.js';
import { Engine } from './engine.js';
import { loadKernel } from './load-kernel.js';
import { Saves } from './saves.js';
import type { World, WorldOptions } from './types.js';
import { RunningWorld } from './world.js';

const DEFAULT_UNDO_MEMORY = 128 * 2 ** 20;
const OPTIONS: readonly (keyof WorldOptions)[] = [
  'seed',
  'terrain',
  'voxelSize',
  'workers',
  'createWorker',
  'snapshot',
  'store',
  'replace',
  'memory',
  'undoMemory',
  'backend',
  'signal',
];

/** One core is left to the game. Two workers at least, so that one is free for edits. */
const defaultWorkerCount = (): number => clamp(coreCount() - 1, 2, 8);

/** What a world starts from. */
export interface WorldSource {
  readonly description: WorldDescription;
  readonly image: TerrainImage;
  readonly saved: Saved | null;
}

export interface StartOptions {
  readonly workers: number;
  readonly memory: number | undefined;
  readonly undoMemory: number;
  readonly signal: AbortSignal | undefined;
  readonly backend: MeshingBackend | null;
  readonly createWorker: (() => WorkerLike) | null;
}

export function checkStartOptions(options: WorldOptions): StartOptions {
  const { workers = defaultWorkerCount(), undoMemory = DEFAULT_UNDO_MEMORY, signal } = options;
  const { createWorker, memory } = options;
  if (createWorker !== undefined && typeof createWorker !== 'function')
    throw invalid('createWorker', 'a function', createWorker);
  return {
    workers: checkInteger(workers, 'workers', 0, MAX_WORKERS),
    memory: memory === undefined || memory === Infinity ? memory : checkNotNegative(memory, 'memory'),
    undoMemory: undoMemory === Infinity ? undoMemory : checkNotNegative(undoMemory, 'undoMemory'),
    signal: checkSignal(signal),
    backend: checkBackend<MeshingBackend>(options.backend, 'accelerate'),
    createWorker: createWorker ?? null,
  };
}

function* newSource({
  seed = 0,
  voxelSize = 1,
  terrain: described = terrains.alpine(),
}: WorldOptions): Pausing<WorldSource> {
  const terrain = checkTerrain(described);
  const image = yield* compilingTerrain(terrain, checkFinite(seed, 'seed'), checkVoxelSize(voxelSize));
  // Compiling refuses a bad graph, which must not reach a save.
  for (const cover of coversOf(terrain.look)) yield* compilingProbe(cover, new Arena(), seed, voxelSize);
  return { description: yield* describe(seed, voxelSize, terrain), image, saved: null };
}

export function savedSource(saved: Saved): Pausing<WorldSource> {
  return loadDescription(saved, function* (description) {
    const { terrain, seed, voxelSize } = description;
    return { description, image: yield* compilingTerrain(terrain, seed, voxelSize), saved };
  });
}

/**
 * Reads a snapshot. Given an empty store that reads by key, it puts the paged records straight there, behind a mark that
 * tells a later world to start afresh.
 */
async function snapshotSource(snapshot: Snapshot, signal?: AbortSignal, store?: StoreSession): Promise<WorldSource> {
  const records: Records = new Map();
  for await (const changes of readSnapshot(snapshot, SNAPSHOT_NAME, signal)) {
    const isPaged = store && (records.has(INDEX_KEY) || changes.has(INDEX_KEY));
    const paged = isPaged ? [...changes].filter(([key]) => isPagedKey(key) && changes.delete(key)) : [];
    if (paged.length > 0) await store?.write(new Map([[IMPORT_KEY, Uint8Array.of(1)], ...paged]));
    applyChanges(records, changes);
  }
  return runInSlices(savedSource(savedFrom(SNAPSHOT_NAME, records)), signal);
}

/** A store that has been opened and read. */
interface Destination {
  readonly session: StoreSession;
  /** The session again, if regions are left in the store until they are needed. */
  readonly keyed: StoreSession | undefined;
  /** Whether the world is to be written to the store, rather than loaded from it. */
  readonly isNew: boolean;
  /** The keys that the first write deletes: the journal so far, and the records of a world that is replaced. */
  readonly staleKeys: readonly string[];
}

const deletions = (keys: readonly string[]): RecordChanges => new Map(keys.map((key) => [key, null]));

function firstChanges({ isNew, staleKeys }: Destination, records: Records, stateId: number): RecordChanges {
  const changes = deletions(staleKeys);
  // The world's next entry takes this key, in place of one that is torn.
  changes.delete(entryKey(stateId));
  if (isNew) for (const [key, record] of records) changes.set(key, record);
  return changes;
}

interface Started {
  readonly world: World;
  readonly saves: Saves;
  /** Tells the game of what went wrong without stopping the start. */
  report(): void;
}

async function start(
  { description, image, saved }: WorldSource,
  settings: StartOptions,
  store?: Destination,
): Promise<Started> {
  const { terrain, seed, voxelSize } = description;
  const { signal } = settings;
  const kernel = await loadKernel(image);
  throwIfAborted(signal);
  const records = saved?.records ?? new Map();
  const source = new PagedRecords(saved?.name ?? store?.session.name ?? 'The world', records, store?.keyed);
  const pager = new Pager(source, terrain.lastMaterial, settings.memory);
  const engine = new Engine(kernel, pager, settings.createWorker, settings.undoMemory, terrain.materials);
  try {
    const loading = [
      engine.pool.start(settings.workers),
      saved ? loadState(saved, pager, signal) : null,
      engine.useBackend(settings.backend, description).catch((error: KarstError) => error),
    ] as const;
    const [, found, backendError] = await unlessAborted(Promise.all(loading), signal);
    const state = found?.latest.state ?? NEW_WORLD;
    const id = found && !store?.isNew ? found.latest.id : newStateId();
    if (found) engine.resume(state.revision, state.edits);
    if (state.materials.size > 0)
      engine.useMaterials(savedMaterials(state.materials, source.name) ?? terrain.materials);
    const unsent = store ? firstChanges(store, records, id) : new Map();
    const loaded = { stored: found?.stored ?? NEW_WORLD, latest: { id, state } };
    const saves = new Saves(engine, { description, loaded, session: store?.session ?? null, unsent });
    const world = new RunningWorld(engine, description, new FieldSampler(kernel.module, seed, voxelSize), saves);
    // The error is emitted in the next task, since the game cannot be listening before then.
    const report = (): void => void (backendError && nextTask().then(() => engine.events.emit('error', backendError)));
    return { world, saves, report };
  } catch (error) {
    await engine.close();
    throw error;
  }
}

/** A stream is read only once the store is open, so that it can go straight there. */
async function startInStore(
  given: WorldSource | ReadableStream<Uint8Array>,
  settings: StartOptions,
  session: StoreSession,
  replace: boolean,
): Promise<Started> {
  let destination: Destination;
  let started: Started;
  let hasIndex: boolean;
  try {
    const keyed = session.readsAtOnce || (session.readsByKey && settings.memory !== undefined) ? session : undefined;
    const read = (skip?: readonly string[]): Promise<Records> => unlessAborted(session.read(skip), settings.signal);
    const unpaged = keyed ? await read(PAGED_PREFIXES) : null;
    // A world that is to be replaced, or to be given an index, is read whole.
    const isPaged = !replace && unpaged?.has(INDEX_KEY) === true;
    const saved = { ...savedFrom(session.name, unpaged && isPaged ? unpaged : await read()), isPaged };
    hasIndex = saved.records.has(INDEX_KEY);
    const isEmpty = saved.records.size === 0 || saved.records.has(IMPORT_KEY);
    const isNew = replace || isEmpty;
    const isStream = given instanceof ReadableStream;
    if ((isStream || given.saved) && !isNew) {
      const remedy = 'To put the snapshot in its place, pass `replace: true`.';
      throw new KarstError('invalid-argument', `${session.name} holds a world already. ${remedy}`);
    }
    const staleKeys = [...saved.journal.keys(), ...(isNew ? saved.records.keys() : [])];
    // What an earlier import has left goes first, since this one writes the same keys.
    if (isStream && isEmpty && staleKeys.length > 0) await session.write(deletions(staleKeys.splice(0)));
    if (isStream) staleKeys.push(IMPORT_KEY);
    const source = isStream ? await snapshotSource(given, settings.signal, isEmpty ? keyed : undefined) : given;
    destination = { session, keyed, isNew, staleKeys };
    started = await start(
      isNew ? source : await runInSlices(savedSource(saved), settings.signal),
      settings,
      destination,
    );
  } catch (error) {
    await session.abandon();
    throw error;
  }
  const { world, saves } = started;
  if (destination.isNew && session.takesJournal) {
    // A journal is of no use until the store has the world that it belongs to.
    await unlessAborted(saves.storeNow(), settings.signal).catch((error) => {
      world.dispose().catch(() => {});
      throw error;
    });
  } else if (destination.isNew || destination.staleKeys.length > 0 || !hasIndex) saves.storeSoon();
  session.isChanging = false;
  return started;
}

/**
 * Makes a new world, or opens one from a snapshot or a store. It resolves when the world is ready for edits and
 * queries.
 *
 * @example
 * ```ts
 * import { createWorld, terrains } from 'karst';
 *
 * const world = await createWorld({ seed: 7, terrain: terrains.canyon() });
 * world.addViewer({ position: { x: 0, y: 100, z: 0 } });
 * ```
 */
export async function createWorld(options: WorldOptions = {}): Promise<World> {
  const settings = checkStartOptions(checkMembers(options, 'the world options', OPTIONS));
  const { snapshot, store, replace = false } = options;
  checkBoolean(replace, 'replace');
  const { signal } = settings;
  const isStream = snapshot instanceof ReadableStream;
  const given =
    isStream && store !== undefined
      ? snapshot
      : await (snapshot === undefined
          ? runInSlices(newSource(options), signal)
          : // The bytes are copied, as the game may reuse them before they have all been read.
            snapshotSource(isStream ? snapshot : checkBytes(snapshot, 'snapshot').slice(), signal));
  const session = store === undefined ? null : await StoreSession.take(checkStore(store), signal);
  const { world, report } = await (session
    ? startInStore(given, settings, session, replace)
    : start(given as WorldSource, settings));
  report();
  return world;
}
