// A prop that has been read and voxelized.
import type { VoxelModel } from 'karst';
import { meshModel, type VoxelizeOptions } from 'karst/voxelize';
import { type BufferGeometry, MathUtils } from 'three/webgpu';
import { centeredGeometry } from './geometry.js';
import { Placement, SIZE } from './placement.js';
import type { ModelSource } from './prop.js';

const RESOLUTION = { least: 16, most: 128 };

/**
 * One voxel to the metre, as in the world. Thin parts are thickened to the model's own voxels, so with finer ones they
 * would fall between the world's, and a sail or an ear would be stamped in shreds.
 */
const resolutionFor = (size: number): number => MathUtils.clamp(Math.round(size), RESOLUTION.least, RESOLUTION.most);

async function ghostOf(model: VoxelModel, { style }: ModelSource, signal?: AbortSignal): Promise<BufferGeometry> {
  return centeredGeometry(await meshModel(model, { style, signal }), model);
}

/** A prop that can be held: its model, the mesh of its ghost, and how the player last sized and turned it. */
export class LoadedProp {
  private resolution = resolutionFor(SIZE.first);
  private refitting = false;

  private constructor(
    readonly name: string,
    readonly placement: Placement,
    public geometry: BufferGeometry,
    private readonly source: ModelSource,
    private readonly backend: VoxelizeOptions['backend'],
  ) {}

  static async create(name: string, source: ModelSource, options: VoxelizeOptions): Promise<LoadedProp> {
    const model = await source.toModel({ ...options, resolution: resolutionFor(SIZE.first) });
    const geometry = await ghostOf(model, source, options.signal);
    return new LoadedProp(name, new Placement(model), geometry, source, options.backend);
  }

  /** Voxelizes the prop at another resolution, and leaves the ghost as it is. */
  modelAt(resolution: number): Promise<VoxelModel> {
    return this.source.toModel({ resolution, backend: this.backend });
  }

  /** Voxelizes the prop again to suit its size. The model and the ghost change together, so they always agree. */
  async refit(): Promise<void> {
    const { placement, source, backend } = this;
    if (this.refitting) return;
    this.refitting = true;
    try {
      // The wheel may turn again meanwhile.
      while (this.resolution !== resolutionFor(placement.size)) {
        this.resolution = resolutionFor(placement.size);
        const model = await source.toModel({ resolution: this.resolution, backend });
        if (model !== placement.model) this.geometry = await ghostOf(model, source);
        placement.model = model;
      }
    } finally {
      this.refitting = false;
    }
  }
}
