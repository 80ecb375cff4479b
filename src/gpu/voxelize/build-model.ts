// The voxelizer on the GPU, pass by pass.
import type { ModelData } from '../../model/model.js';
import type { VoxelizeJob } from '../../voxelize/job.js';
import { fitLattice, type Lattice, noSurface } from '../../voxelize/lattice.js';
import { runInSlices } from '../../voxelize/steps.js';
import { checked } from '../errors.js';
import type { CpuPass } from '../types.js';
import { assemble } from './assemble.js';
import type { Caps } from './caps.js';
import type { Context } from './context.js';
import { FACET_WORDS, type Samples } from './layout.js';
import { sample } from './sampling.js';
import { weldOnDevice } from './topology.js';

const CPU_PASSES: readonly CpuPass[] = ['repair', 'fill', 'color'];
/** Hashing a model cannot pause, so one packed into more words is put together in the worker. A page has frames to draw. */
const MOST_WORDS_HERE = typeof document === 'undefined' ? 1 << 20 : 1 << 15;

export interface Built {
  model: ModelData;
  cpuPasses: CpuPass[];
}

/** Triangles that lie ready in the buffer 'triangles'. */
interface DeviceMesh {
  triangleCount: number;
  caps: Caps;
}

export async function buildModel(job: VoxelizeJob, context: Context): Promise<Built> {
  const lattice = fitLattice(job.positions, job.indices, job.resolution);
  const caps = await weldOnDevice(job, lattice, context);
  context.reached(0.05);
  const mesh = caps ? { triangleCount: job.indices.length / 3, caps } : await repairOnCpu(job, lattice, context);
  const samples = await sample(mesh.triangleCount, mesh.caps, lattice, context);
  const model = await toModel(samples, job, lattice, context);
  const needed = { repair: !caps, fill: job.fill !== 'solid', color: job.paint !== null };
  return { model, cpuPasses: CPU_PASSES.filter((pass) => needed[pass]) };
}

function toModel(samples: Samples, job: VoxelizeJob, lattice: Lattice, context: Context): Promise<ModelData> {
  const { helper, signal } = context;
  const report = (done: number): void => context.report(0.7 + 0.29 * done);
  const isPlain = job.fill === 'solid' && !job.paint;
  if (isPlain && samples.packed.length <= MOST_WORDS_HERE)
    return runInSlices(assemble(samples, lattice), signal, report);
  const copy = { ...samples, packed: samples.packed.slice() };
  return helper.run('finish', { samples: copy, lattice, job: isPlain ? null : job }, signal, report);
}

async function repairOnCpu(
  { positions, indices }: VoxelizeJob,
  lattice: Lattice,
  context: Context,
): Promise<DeviceMesh> {
  const { device, buffers, helper, signal, report } = context;
  const task = { positions, indices, lattice };
  const { triangles, caps } = await helper.run('repair', task, signal, (done) => report(0.05 + 0.1 * done));
  if (triangles.length === 0) throw noSurface();
  await checked(device, async () => buffers.write('triangles', triangles));
  return { triangleCount: triangles.length / FACET_WORDS, caps };
}
