// The passes that follow a solid's distances, whichever processor measured those.

import { transfer } from 'comlink';
import { type Steps, stage } from '../../base/threads/steps.js';
import type { ModelData } from '../../volume/model/model.js';
import { forEachBlock } from '../../volume/octree.js';
import { assemble } from './assemble.js';
import type { BlockGrid } from './block-grid.js';
import { paintGrid } from './color/paint.js';
import { applyFill } from './fill/fill.js';
import type { VoxelizeJob } from './job.js';
import type { Lattice } from './lattice.js';
import type { Facets } from './triangles.js';

/** Hollows and colours the solid as the job asks. The model takes over the arrays of `solid`. */
export function* finishModel(solid: BlockGrid, facets: Facets, job: VoxelizeJob, lattice: Lattice): Steps<ModelData> {
  const filled = job.fill === 'solid' ? 0 : job.paint ? 0.5 : 1;
  const grid = yield* stage(0, filled, applyFill(solid, job, lattice));
  const colors = yield* stage(filled, 1, paintGrid(grid, job, lattice));
  return assemble(grid, facets, lattice, colors);
}

/** Marks a model's blocks, so that they leave a worker without a copy. */
export function transferModel(model: ModelData): ModelData {
  const buffers = new Set<ArrayBufferLike>();
  forEachBlock(
    model.blocks,
    () => true,
    ({ distances, colors }) => {
      for (const channel of [distances, colors]) if (typeof channel === 'object') buffers.add(channel.buffer);
    },
  );
  return transfer(model, [...buffers] as Transferable[]);
}
