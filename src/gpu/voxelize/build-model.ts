// The voxelizer on the GPU, pass by pass.

import { fitLattice, type MeshLattice, noSurface } from '../../import/voxelizer/grid/lattice.js';
import type { VoxelizeJob } from '../../import/voxelizer/job.js';
import type { ModelData } from '../../volume/model/model.js';
import { checked } from '../device.js';
import type { CpuPass } from '../types.js';
import { assemble } from './assemble.js';
import type { VoxelizeContext } from './kernels.js';
import { FACET_WORDS } from './layout.js';
import { type DeviceMesh, sample } from './sampling.js';
import { weldOnDevice } from './topology.js';

const CPU_PASSES: readonly CpuPass[] = ['repair', 'fill', 'color'];

export interface BuiltModel {
  model: ModelData;
  cpuPasses: CpuPass[];
}

export async function buildModel(job: VoxelizeJob, context: VoxelizeContext): Promise<BuiltModel> {
  const lattice = fitLattice(job.positions, job.indices, job.resolution);
  const caps = await weldOnDevice(job, lattice, context);
  context.reached(0.05);
  const mesh = caps ? { triangleCount: job.indices.length / 3, caps } : await repairOnCpu(job, lattice, context);
  const model = await sampleAndAssemble(mesh, job, lattice, context);
  const needed = { repair: !caps, fill: job.fill !== 'solid', color: job.paint !== null };
  return { model, cpuPasses: CPU_PASSES.filter((pass) => needed[pass]) };
}

async function sampleAndAssemble(
  mesh: DeviceMesh,
  job: VoxelizeJob,
  lattice: MeshLattice,
  context: VoxelizeContext,
): Promise<ModelData> {
  const samples = await sample(mesh, lattice, context);
  if (job.fill === 'solid' && !job.paint) return assemble(samples, lattice);
  const report = (done: number): void => context.report(0.7 + 0.29 * done);
  return context.cpuWorker.run('finish', [{ samples, lattice, job }], { signal: context.signal, onProgress: report });
}

async function repairOnCpu(
  { positions, indices }: VoxelizeJob,
  lattice: MeshLattice,
  context: VoxelizeContext,
): Promise<DeviceMesh> {
  const { device, buffers, cpuWorker, signal, report } = context;
  const task = { positions, indices, lattice };
  const { triangles, caps } = await cpuWorker.run('repair', [task], {
    signal,
    onProgress: (done) => report(0.05 + 0.1 * done),
  });
  if (triangles.length === 0) throw noSurface();
  await checked(device, async () => buffers.write('triangles', triangles));
  return { triangleCount: triangles.length / FACET_WORDS, caps };
}
