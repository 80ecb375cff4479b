// Keeps the world's records of one simulation's models up to date: as placed, and then as last at rest.

import { runInSlices } from '../../../base/threads/steps.js';
import { checked } from '../../../gpu/device.js';
import type { RubbleSetup } from '../check.js';
import { AWAKE, PAGE } from '../layout.js';
import type { Particles, Strength } from '../particles.js';
import type { RubbleSimulation } from '../simulation.js';
import { Snapshot } from '../snapshot.js';
import { RecordWriter } from './record-format.js';
import type { RecordOwner, Replacements, RubbleRecords } from './records.js';

interface TrackedModel extends Strength {
  /** The pages that still hold any of the model's voxels, in ascending order. */
  readonly pages: readonly number[];
}

/** The simulation at one moment. */
interface Readback {
  readonly snapshot: Snapshot;
  readonly models: ReadonlyMap<string, TrackedModel>;
  /** The states of clumps that are ground already, and are only still drawn. */
  readonly baked: readonly number[];
}

export interface BakeReading {
  readonly snapshot: Snapshot;
  /** The records of the models that lose voxels to the bake, without those. */
  readonly remainders: Replacements;
}

function* areEqual(a: Uint8Array, b: Uint8Array | undefined): Generator<void, boolean> {
  if (a.length !== b?.length) return false;
  for (let i = 0; i < a.length; i++) {
    if (a[i] !== b[i]) return false;
    if (i % 2 ** 16 === 0) yield;
  }
  return true;
}

/** The record of a model that is about to be added. */
export function* recordAsPlaced(particles: Particles, voxels: number, setup: RubbleSetup): Generator<void, Uint8Array> {
  const writer = new RecordWriter(particles.words);
  for (let rank = 0; rank < voxels; rank++) {
    writer.add(rank);
    if (rank % PAGE === 0) yield;
  }
  return (yield* writer.finish(setup, particles, () => particles.clumps[0])) as Uint8Array;
}

export class Saver implements RecordOwner {
  /** Whether anything may have moved since its record was written. */
  isStale = false;
  private readonly models = new Map<string, TrackedModel>();
  /** From a bake's reading to its end, the records stay as they are: its remainders must be the newest. */
  private isBaking = false;

  constructor(
    readonly records: RubbleRecords,
    private readonly setup: RubbleSetup,
    private readonly simulation: RubbleSimulation,
    private readonly bakedStates: () => number[],
  ) {
    records.owners.add(this);
  }

  has(name: string): boolean {
    return this.models.has(name);
  }

  /** Starts to track a model that has just been given to the GPU. */
  track(name: string, { breakSpeed, seed }: Strength, pages: readonly number[]): void {
    this.models.set(name, { breakSpeed, seed, pages });
  }

  /** Forgets the pages that have become empty, which another model may take. */
  keepPages(isInUse: (page: number) => boolean): void {
    for (const [name, model] of this.models) {
      const pages = model.pages.filter(isInUse);
      if (pages.length > 0) this.models.set(name, { ...model, pages });
      else this.models.delete(name);
    }
  }

  /** Takes models out of the world, by default all of them, and returns their pages. */
  remove(names = [...this.models.keys()]): number[] {
    const pages = names.flatMap((name) => this.models.get(name)?.pages ?? []);
    for (const name of names) this.models.delete(name);
    this.records.replace(new Map(names.map((name) => [name, null])));
    return pages;
  }

  update(): Promise<void> {
    return this.records.readbacks.run(async () => {
      if (this.isStale && !this.isBaking && this.models.size > 0) await this.read();
    });
  }

  /** `open` throws if the simulation has ended. `endBake` must follow. */
  beginBake(taken: number, open: () => void): Promise<BakeReading> {
    return this.records.readbacks.run(async () => {
      open();
      const reading = await this.read();
      this.isBaking = true;
      return { snapshot: reading.snapshot, remainders: await runInSlices(this.remainders(reading, taken)) };
    });
  }

  endBake(): void {
    this.isBaking = false;
  }

  /** Leaves the models to the next simulation. Resolves when the GPU's buffers are no longer needed. */
  async close(storesRest: boolean): Promise<void> {
    this.records.owners.delete(this);
    this.isStale &&= storesRest;
    // If the device fails now, the records from before stand, and there is no call left to report it.
    await this.update().catch(() => undefined);
  }

  /** Reads the simulation back, and stores each model that has come to rest. */
  private async read(): Promise<Readback> {
    const [wasStale, models, baked] = [this.isStale, new Map(this.models), this.bakedStates()];
    this.isStale = false;
    const snapshot = new Snapshot(...(await checked(this.setup.device, () => this.simulation.readState())));
    const reading = { snapshot, models, baked };
    if (wasStale) this.records.replace(await runInSlices(this.atRest(reading)));
    return reading;
  }

  private *atRest({ snapshot, models, baked }: Readback): Generator<void, Replacements> {
    const changed = new Map<string, Uint8Array | null>();
    for (const [name, model] of models) {
      if (yield* hasState(snapshot, model, AWAKE)) {
        this.isStale = true;
        continue;
      }
      const record = yield* this.recordOf(snapshot, model, baked);
      if (!record || !(yield* areEqual(record, this.records.get(name)))) changed.set(name, record);
    }
    return changed;
  }

  private *remainders({ snapshot, models, baked }: Readback, taken: number): Generator<void, Replacements> {
    const remainders = new Map<string, Uint8Array | null>();
    for (const [name, model] of models) {
      if (!(yield* hasState(snapshot, model, taken))) continue;
      remainders.set(name, yield* this.recordOf(snapshot, model, [...baked, taken]));
    }
    return remainders;
  }

  /** A model's record, without the clumps in the states `leftOut`, or those that have fallen out of the world. */
  private *recordOf(
    snapshot: Snapshot,
    model: TrackedModel,
    leftOut: readonly number[],
  ): Generator<void, Uint8Array | null> {
    const writer = new RecordWriter(snapshot.particles);
    yield* snapshot.each((particle) => {
      const isLost = snapshot.ofClump(particle, 'fastTicks') > this.simulation.lostTicks;
      if (!isLost && !leftOut.includes(snapshot.ofClump(particle, 'state'))) writer.add(particle);
    }, model.pages);
    return yield* writer.finish(this.setup, model, (clump) => snapshot.poseOf(clump));
  }
}

function* hasState(snapshot: Snapshot, { pages }: TrackedModel, state: number): Generator<void, boolean> {
  let isFound = false;
  const look = (particle: number): void => {
    isFound ||= snapshot.ofClump(particle, 'state') === state;
  };
  for (const _ of snapshot.each(look, pages)) {
    if (isFound) return true;
    yield;
  }
  return isFound;
}
