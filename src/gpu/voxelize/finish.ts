// The CPU's fills and colours, laid over the GPU's distances.

import type { Steps } from '../../base/threads/steps.js';
import { finishModel } from '../../import/voxelizer/finish-model.js';
import type { VoxelizeJob } from '../../import/voxelizer/job.js';
import { type Lattice, MESH_START, STEPS_PER_VOXEL } from '../../import/voxelizer/lattice.js';
import { Facets } from '../../import/voxelizer/triangles.js';
import type { ModelData } from '../../volume/model/model.js';
import type { Counts, Samples } from './layout.js';
import { unpack } from './unpack.js';

export interface FinishTask {
  samples: Samples;
  lattice: Lattice;
  job: VoxelizeJob;
}

export function* finish({ samples, lattice, job }: FinishTask): Steps<ModelData> {
  const { grid } = unpack(samples, lattice.size);
  return yield* finishModel(grid, swollenSpan(samples.counts), job, lattice);
}

/** The CPU takes a model's bounds from its swollen facets. This one reaches as far as all of the GPU's together. */
function swollenSpan({ swollenBelow, swollenUpTo }: Counts): Facets {
  const swelling = 1 / STEPS_PER_VOXEL;
  const low = swollenBelow.map((below) => MESH_START - below + swelling);
  const high = swollenUpTo.map((upTo) => upTo - swelling);
  const facets = new Facets(1);
  if (swollenUpTo[0] > 0) facets.add(Float64Array.of(...low, ...high, ...high), 0, swelling);
  return facets;
}
