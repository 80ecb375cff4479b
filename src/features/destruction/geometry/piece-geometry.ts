// The calling thread's side of the geometry of pieces. It sends the worker no more than each job reads.

import type { Pose } from '../../../base/maths/rotation.js';
import { copyVector } from '../../../base/maths/vector.js';
import { spawnWorker } from '../../../base/threads/platform.js';
import type { WorkerHandle, WorkerPool } from '../../../base/threads/pool.js';
import type { ArgumentsOf, ResultOf } from '../../../base/threads/service.js';
import { compileTerrain } from '../../../generate/compiler/compile.js';
import { checkTerrain, type Material } from '../../../generate/field/terrain.js';
import { BAND } from '../../../volume/block.js';
import { excerptOf } from '../../../volume/excerpt.js';
import type { ModelData } from '../../../volume/model/model.js';
import type { ExtensionHost } from '../../../world/extension.js';
import { untilLoaded } from '../../loading.js';
import { CORE_SHARE, craterOf } from './crater.js';
import { planEjecta } from './ejecta/plan.js';
import { buildOf, needsNoFitting, reachOf, UNCHANGED_FIT } from './merge/build.js';
import { VolumeCarry } from './merge/volume-carry.js';
import type {
  Blast,
  Build,
  Cut,
  Dig,
  Ejected,
  Excavation,
  Fracture,
  FragmentLimits,
  PieceShape,
  PlacedPiece,
} from './piece-data.js';
import { PieceJobs, type PiecesSetup, piecesService } from './piece-jobs.js';
import workerScript from './pieces-worker.ts?inline-worker';

function placedAt({ model, scale, volume, volumes, center }: PieceShape, { position, rotation }: Pose): PlacedPiece {
  const pose = { position: copyVector(position), rotation: { ...copyVector(rotation), w: rotation.w } };
  return { model, scale, volume, volumes, center, pose };
}

/**
 * Arguments must have been checked. Those that a game can change are read before a call returns. Jobs run in order of
 * arrival, once the ground that they read is loaded. Each settles, and rejects only with a KarstError.
 */
export class PieceGeometry {
  private readonly pool: WorkerPool<PieceJobs, PiecesSetup>;
  private readonly carry: VolumeCarry;
  /** The world's palette at the start, and as each thread has last been sent it. A new one means new materials. */
  private readonly firstPalette: Uint8Array;
  private readonly palettes = new WeakMap<WorkerHandle<PieceJobs>, Uint8Array>();

  /**
   * `densities` are in kilograms a cubic metre, by material index. An index past their end has the first. `newDensities`
   * gives them after the world's materials have changed.
   */
  constructor(
    private readonly host: ExtensionHost,
    materials: readonly Material[],
    densities: readonly number[],
    private readonly newDensities = () => densities,
  ) {
    const { kernel } = host.surface;
    const empty = compileTerrain(checkTerrain({ density: BAND, materials: [...materials] }), 0, 1);
    const air = { ...empty, hardness: kernel.image.hardness };
    this.firstPalette = kernel.image.palette;
    this.carry = new VolumeCarry(kernel.image.voxelSize ** 3);
    const setup = { module: kernel.module, air, world: kernel.image, densities: [...densities] };
    // The worker starts at once, so that the first piece need not wait for it.
    this.pool = host.startService({
      service: piecesService,
      setup,
      spawn: () => spawnWorker(workerScript),
      createLocal: () => new PieceJobs(setup, kernel, () => {}),
    });
  }

  /** Makes a model's shape. Solid samples with no material get `material`. Null for a model with no solid sample. */
  prepare(model: ModelData, { scale = 1, material = 0 } = {}): Promise<PieceShape | null> {
    return this.run('prepare', model, scale, material);
  }

  /** Digs a shape. Null if the dig changes nothing. */
  dig(shape: PieceShape, pose: Pose, edit: Dig): Promise<Cut | null> {
    const { model, ...place } = edit.shape as Dig['shape'] & { model?: ModelData };
    const copy = { ...edit, shape: { ...structuredClone(place), ...(model && { model }) } } as Dig;
    return this.run('cut', placedAt(shape, pose), [copy], null);
  }

  /** Breaks a shape that has landed, and removes nothing. Null if the shape is too small or too hard to break. */
  fracture(shape: PieceShape, pose: Pose, { point, radius, seed, maxCount }: Fracture): Promise<Cut | null> {
    return this.run('cut', placedAt(shape, pose), [], {
      point: copyVector(point),
      radius,
      seed,
      maxCount,
      strength: 1,
    });
  }

  /** Pulverises the core of the blast, and fractures what is around it. Null if the shape stays as it is. */
  blast(shape: PieceShape, pose: Pose, blast: Blast, { seed, maxCount }: FragmentLimits): Promise<Cut | null> {
    const { position, radius, strength } = blast;
    const { hardness } = this.host.surface.kernel.image;
    const core = craterOf(
      { position: copyVector(position), radius: radius * CORE_SHARE, strength },
      hardness,
      shape.model.voxelSize * shape.scale,
    );
    return this.run('cut', placedAt(shape, pose), core, {
      point: copyVector(position),
      radius,
      strength,
      seed,
      maxCount,
    });
  }

  /** The digs of a blast's crater, to be given to the world as one edit. */
  crater(blast: Blast): Dig[] {
    const { hardness, voxelSize } = this.host.surface.kernel.image;
    return craterOf(blast, hardness, voxelSize);
  }

  /**
   * Fragments of what a crater removed, where they were. The caller takes their estimated `volumes` off the crater's
   * `removed`.
   */
  async ejecta(excavation: Excavation, blast: Blast, limits: FragmentLimits): Promise<Ejected[]> {
    const { host } = this;
    return this.run(
      'ejecta',
      await untilLoaded(host, () => planEjecta(host.surface.kernel, excavation, blast, limits)),
    );
  }

  /** The build that adds the piece's volume, against the world's edits as they are at the call. */
  async planMerge(shape: PieceShape, pose: Pose): Promise<Build> {
    const { kernel, edits } = this.host.surface;
    const { voxelSize } = kernel.image;
    const placed = placedAt(shape, pose);
    const near = await this.host.whenLoaded(() =>
      needsNoFitting(kernel, edits, shape, placed.pose) ? undefined : excerptOf(edits, [reachOf(placed, voxelSize)]),
    );
    if (near === undefined) return buildOf(placed, UNCHANGED_FIT, voxelSize);
    const { fit } = await this.carry.plan(placed, (target) => this.run('fit', placed, near, target));
    return buildOf(placed, fit, voxelSize);
  }

  /** Jobs that are under way reject with 'disposed'. */
  dispose(): void {
    void this.pool.close();
  }

  private run<Name extends keyof PieceJobs>(
    name: Name,
    ...job: ArgumentsOf<PieceJobs[Name]>
  ): Promise<ResultOf<PieceJobs[Name]>> {
    return this.pool.run((handle) => {
      this.sendMaterials(handle);
      return handle.call(name, ...job);
    });
  }

  private sendMaterials(handle: WorkerHandle<PieceJobs>): void {
    const { hardness, palette } = this.host.surface.kernel.image;
    if (palette === (this.palettes.get(handle) ?? this.firstPalette)) return;
    this.palettes.set(handle, palette);
    // If the worker has died, the job that follows says so.
    handle.call('setMaterials', { hardness, palette }, this.newDensities()).catch(() => {});
  }
}
