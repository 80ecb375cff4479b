// The work that a Cutter hands out. The same class does it in a worker and on the calling thread.
import { type Image, Kernel } from '../../../kernels/kernel.js';
import type { ModelData } from '../../../volume/model/model.js';
import type { Octree } from '../../../volume/octree.js';
import { cut } from './cut.js';
import { ejectaOf } from './ejecta/ejecta.js';
import type { Quarry } from './ejecta/quarry.js';
import { type Fitted, Fitter } from './merge/fit.js';
import type { Placed } from './placed.js';
import { withMaterials } from './shape/prop.js';
import { shapeOf, type Tools } from './shape/shape.js';
import { Weight } from './shape/weigh.js';
import type { Blow } from './split/sites.js';
import type { Cut, Dig, Ejected, PieceShape } from './types.js';

/** In cubic voxels. A crumb can be too small for the world's measure, and a body needs a mass. */
const LEAST_VOLUME = 1e-3;

export interface Setup {
  readonly module: WebAssembly.Module;
  /** Empty air, in the world's materials. */
  readonly air: Image;
  readonly densities: readonly number[];
}

export class Mason {
  private readonly tools: Tools;
  private readonly fitter: Fitter;

  constructor(
    { module, air, densities }: Setup,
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
    return shapeOf(this.tools, { blocks, weight, volume, model: { ...model, volume } }, { origin, voxelSize, scale });
  }

  cut(placed: Placed, edits: readonly Dig[], blow: Blow | null): Cut | null {
    return cut(this.tools, placed, edits, blow);
  }

  ejecta(quarry: Quarry): Ejected[] {
    return ejectaOf(this.tools, this.world, quarry);
  }

  fit(placed: Placed, edits: Octree, target: number): Fitted {
    return this.fitter.fit(edits, placed, target);
  }
}
