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
import { FACET_WORDS } from './layout.js';
import { sample } from './sampling.js';
import { weldOnDevice } from './topology.js';
import { unpack } from './unpack.js';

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
  const { signal, reached } = context;
  if (job.fill !== 'solid' || job.paint) throw new Error('Fills and colours are made on the CPU.');
  const lattice = fitLattice(job.positions, job.indices, job.resolution);
  const caps = await weldOnDevice(job, lattice, context);
  reached(0.05);
  const mesh = caps ? { triangleCount: job.indices.length / 3, caps } : await repairOnCpu(job, lattice, context);
  const cpuPasses: CpuPass[] = caps ? [] : ['repair'];
  const samples = await sample(mesh.triangleCount, mesh.caps, lattice, context);
  const unpacked = await runInSlices(unpack(samples, lattice.size), signal);
  reached(0.85);
  return { model: assemble(unpacked, samples.counts, lattice), cpuPasses };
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
