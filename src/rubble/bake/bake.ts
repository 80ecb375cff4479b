// Takes the sleepers out of the simulation's hands, and builds them into the terrain.
import type { EditOptions, EditResult } from '../../edit/types.js';
import { BLOCK_SIDE, HAS_COLOR, NO_COLOR } from '../../storage/block.js';
import { overlaps, type SampleBox } from '../../storage/octree.js';
import { runInSlices } from '../../voxelize/steps.js';
import type { Engine } from '../../world/engine.js';
import type { World } from '../../world/types.js';
import { OWN_COLOR, PAGE } from '../layout.js';
import type { Snapshot } from '../snapshot.js';
import { Deposit } from './deposit.js';
import { buildsFor } from './mound.js';

export interface BakeJob {
  readonly world: World;
  readonly engine: Engine;
  readonly options: EditOptions;
  readonly snapshot: Promise<Snapshot>;
  /** The state of the clumps that are its own. */
  readonly taken: number;
  readonly ratio: number;
  readonly capacity: number;
  readonly lostTicks: number;
  /** Throws if the rubble can no longer be used. */
  open(): void;
}

export interface Baked {
  readonly result: EditResult | null;
  /** How many voxels leave each page. */
  readonly gone: Uint16Array;
}

/** Null if the ground under the rubble was edited meanwhile, which calls it off. */
export async function bake(job: BakeJob): Promise<Baked | null> {
  const { engine } = job;
  const changes: SampleBox[] = [];
  const watcher = (changed: readonly SampleBox[]): void => {
    for (const box of changed) changes.push(box);
  };
  engine.watchers.add(watcher);
  try {
    const snapshot = await job.snapshot;
    const [deposit, gone] = [new Deposit(job.ratio), new Uint16Array(job.capacity / PAGE)];
    const collect = (particle: number): void => {
      if (snapshot.ofClump(particle, 'state') !== job.taken) return;
      gone[Math.floor(particle / PAGE)]++;
      if (snapshot.ofClump(particle, 'aloft') > job.lostTicks) return;
      const word = snapshot.own(particle, 'color');
      const color = snapshot.own(particle, 'cell') & OWN_COLOR ? HAS_COLOR | (word & 0xffffff) : NO_COLOR;
      deposit.add(snapshot.position(particle), color, word >>> 24);
    };
    await runInSlices(snapshot.each(collect));
    const builds = await runInSlices(buildsFor(deposit, engine.surface));
    job.open();
    await engine.inTurn(async () => undefined);
    job.open();
    const tiles = [...deposit.tiles.values()];
    if (changes.some((box) => tiles.some(({ x, y, z }) => overlaps(box, x, y, z, BLOCK_SIDE)))) return null;
    return { gone, result: builds.length > 0 ? await job.world.edit(builds, job.options) : null };
  } finally {
    engine.watchers.delete(watcher);
  }
}
