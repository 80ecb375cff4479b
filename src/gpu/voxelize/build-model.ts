// The voxelizer on the GPU, pass by pass.
import type { ModelData } from '../../model/model.js';
import type { VoxelizeJob } from '../../voxelize/job.js';
import { fitLattice, type Lattice, noSurface } from '../../voxelize/lattice.js';
import { runInSlices } from '../../voxelize/steps.js';
import { checked } from '../errors.js';
import type { CpuPass } from '../types.js';
import { assemble } from './assemble.js';
import { BlockStock } from './block-stock.js';
import type { Context } from './context.js';
import { type Counts, FACET_WORDS } from './layout.js';
import { type DeviceMesh, sample } from './sampling.js';
import { weldOnDevice } from './topology.js';

const CPU_PASSES: readonly CpuPass[] = ['repair', 'fill', 'color'];
/** Hashing a model cannot pause, so one with more bricks is put together in the worker. A page has frames to draw. */
const MOST_SLOTS_HERE = typeof document === 'undefined' ? 8192 : 256;
/** A surface has about six bricks to a block, and there are three waits once they have been counted. */
const BLOCKS_PER_SLOT_AND_WAIT = 1 / 18;

export interface Built {
  model: ModelData;
  cpuPasses: CpuPass[];
}

export async function buildModel(job: VoxelizeJob, context: Context): Promise<Built> {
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
  lattice: Lattice,
  context: Context,
): Promise<ModelData> {
  const { helper, signal } = context;
  const isPlain = job.fill === 'solid' && !job.paint;
  const staysHere = ({ slots }: Counts): boolean => isPlain && slots <= MOST_SLOTS_HERE;
  const stock = new BlockStock();
  const samples = await sample(mesh, lattice, context, (counts) => {
    if (staysHere(counts)) stock.add(counts.slots * BLOCKS_PER_SLOT_AND_WAIT);
  });
  const report = (done: number): void => context.report(0.7 + 0.29 * done);
  if (staysHere(samples.counts)) return runInSlices(assemble(samples, lattice, stock), signal, report);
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
