// The passes that a job on the GPU leaves to a CPU worker: repairing a mesh before, and filling and colouring after.
import type { Service } from '../../base/threads/service.js';
import type { Steps } from '../../base/threads/steps.js';
import type { TaskWorker } from '../../base/threads/task-worker.js';
import { finishModel, transferModel } from '../../import/voxelizer/finish-model.js';
import { MESH_START, type MeshLattice, STEPS_PER_VOXEL } from '../../import/voxelizer/grid/lattice.js';
import { orient } from '../../import/voxelizer/inside/orient.js';
import type { VoxelizeJob } from '../../import/voxelizer/job.js';
import { startKernel } from '../../import/voxelizer/kernel.js';
import { weld } from '../../import/voxelizer/topology/weld.js';
import { Facets } from '../../import/voxelizer/triangles.js';
import type { ModelData } from '../../volume/model/model.js';
import { unpack } from './assemble.js';
import { type Caps, packCaps, packFacets } from './caps.js';
import type { Counts, Samples } from './layout.js';

const jobs = {
  repair,
  *finish(...input: Parameters<typeof finish>): Steps<ModelData> {
    return transferModel(yield* finish(...input));
  },
};

export type CpuPasses = TaskWorker<typeof jobs, WebAssembly.Module>;

export const cpuPassesService: Service<WebAssembly.Module, typeof jobs> = {
  name: 'cpu-passes',
  create(kernel) {
    startKernel(kernel);
    return jobs;
  },
};

export interface RepairTask extends Pick<VoxelizeJob, 'positions' | 'indices'> {
  lattice: MeshLattice;
}

export interface RepairedMesh {
  triangles: Float32Array;
  caps: Caps;
}

function* repair({ positions, indices, lattice }: RepairTask): Steps<RepairedMesh> {
  const welded = weld(positions, indices, lattice);
  yield 0;
  const { corners, inShell, caps } = yield* orient(welded, lattice);
  return { triangles: packFacets(corners, inShell), caps: packCaps(caps) };
}

export interface FinishTask {
  samples: Samples;
  lattice: MeshLattice;
  job: VoxelizeJob;
}

function* finish({ samples, lattice, job }: FinishTask): Steps<ModelData> {
  const { grid } = unpack(samples, lattice.size);
  return yield* finishModel(grid, dilatedSpan(samples.counts), job, lattice);
}

/** The CPU takes a model's bounds from its dilated facets. This one reaches as far as all of the GPU's together. */
function dilatedSpan({ dilatedBelow, dilatedUpTo }: Counts): Facets {
  const dilation = 1 / STEPS_PER_VOXEL;
  const low = dilatedBelow.map((below) => MESH_START - below + dilation);
  const high = dilatedUpTo.map((upTo) => upTo - dilation);
  const facets = new Facets(1);
  if (dilatedUpTo[0] > 0) facets.add(Float64Array.of(...low, ...high, ...high), 0, dilation);
  return facets;
}
