// The work that a Cutter hands out. The same class does it in a worker and on the calling thread.

import { transfer } from 'comlink';
import type { Service } from '../../../base/threads/service.js';
import { Kernel, type TerrainImage } from '../../../kernels/kernel.js';
import type { ModelData } from '../../../volume/model/model.js';
import type { Octree } from '../../../volume/octree.js';
import { cut } from './cut.js';
import { ejectaOf } from './ejecta/ejecta.js';
import type { Quarry } from './ejecta/plan.js';
import { type Fitted, Fitter } from './merge/fit.js';
import type { Placed } from './placed.js';
import { withMaterials } from './shape/assign-materials.js';
import { Weight } from './shape/mass-integrals.js';
import { shapeOf, type Tools } from './shape/shape.js';
import type { Blow } from './split/sites.js';
import type { Cut, Dig, Ejected, PieceShape } from './types.js';

/** In cubic voxels. A crumb can be too small for the world's measure, and a body needs a mass. */
const LEAST_VOLUME = 1e-3;

export interface PiecesSetup {
  readonly module: WebAssembly.Module;
  /** Empty air, in the world's materials. */
  readonly air: TerrainImage;
  readonly world: TerrainImage;
  readonly densities: readonly number[];
}

/** Marks the meshes and bytes of the shapes in a result, so that they leave a worker without a copy. */
function transferring<Result>(result: Result, shapes: readonly PieceShape[]): Result {
  const arrays = shapes.flatMap(({ mesh, bytes }) => [...Object.values(mesh), bytes]);
  return (
    result &&
    transfer(
      result,
      arrays.map(({ buffer }) => buffer as ArrayBuffer),
    )
  );
}

export class PieceJobs {
  private readonly tools: Tools;
  private readonly fitter: Fitter;

  constructor(
    { module, air, densities }: PiecesSetup,
    private readonly world: Kernel,
    working: () => void,
  ) {
    this.tools = { air: new Kernel(module, air), densities, samplers: new Map(), working };
    this.fitter = new Fitter(world, working);
  }

  prepare(given: ModelData, scale: number, material: number): PieceShape | null {
    const model = withMaterials(this.tools, given, material, this.world.image.voxelSize / scale);
    const { blocks, origin, voxelSize } = model;
    const weight = new Weight(blocks, this.tools.densities);
    if (weight.volume === 0) return null;
    const volume = Math.max(model.volume, LEAST_VOLUME * voxelSize * voxelSize * voxelSize);
    const shape = shapeOf(
      this.tools,
      { blocks, weight, volume, model: { ...model, volume } },
      { origin, voxelSize, scale },
    );
    return transferring(shape, [shape]);
  }

  cut(placed: Placed, edits: readonly Dig[], blow: Blow | null): Cut | null {
    const result = cut(this.tools, placed, edits, blow);
    return transferring(result, result?.shapes ?? []);
  }

  ejecta(quarry: Quarry): Ejected[] {
    const ejecta = ejectaOf(this.tools, this.world, quarry);
    return transferring(
      ejecta,
      ejecta.map(({ shape }) => shape),
    );
  }

  fit(placed: Placed, edits: Octree, target: number): Fitted {
    return this.fitter.fit(edits, placed, target);
  }
}

export const piecesService: Service<PiecesSetup, PieceJobs> = {
  name: 'pieces',
  create(setup, working) {
    const world = new Kernel(setup.module, setup.world);
    // The kernels hold their own copy, and a heightmap can be large.
    setup.world.segments.length = 0;
    return new PieceJobs(setup, world, working);
  },
};
