// Joins the WGSL of wgsl/rubble into programs, and generates an entry point for each kernel.
import cellular from '../../../wgsl/field/cellular.wgsl?raw';
import ops from '../../../wgsl/field/ops.wgsl?raw';
import simplex from '../../../wgsl/field/simplex.wgsl?raw';
import wide from '../../../wgsl/field/wide.wgsl?raw';
import bonds from '../../../wgsl/rubble/bonds.wgsl?raw';
import buffers from '../../../wgsl/rubble/buffers.wgsl?raw';
import clumps from '../../../wgsl/rubble/clumps.wgsl?raw';
import contacts from '../../../wgsl/rubble/contacts.wgsl?raw';
import ground from '../../../wgsl/rubble/ground.wgsl?raw';
import queries from '../../../wgsl/rubble/queries.wgsl?raw';
import shared from '../../../wgsl/rubble/shared.wgsl?raw';
import solver from '../../../wgsl/rubble/solver.wgsl?raw';
import edits from '../../../wgsl/terrain/edits.wgsl?raw';
import { declareConstants, Program } from '../../gpu/program.js';
import { TERRAIN_CONSTANTS } from '../../gpu/terrain/kernels.js';
import * as layout from './layout.js';

/** The lists that kernels work through, and their lengths, most of which only the GPU knows. */
const LENGTHS = {
  one: '1u',
  buckets: 'uniforms.gridMask + 1',
  particles: 'uniforms.particleCount',
  runs: 'uniforms.particleCount / RUN',
  struck: 'uniforms.particleCount * count(HITS)',
  cracked: 'uniforms.particleCount * count(CRACKS)',
  crackedRuns: 'uniforms.particleCount / RUN * count(CRACKS)',
  surfaceVoxels: 'count(SURFACE_VOXELS)',
  contacts: 'contactCount()',
  clumps: 'count(CLUMP_END)',
};
export type List = keyof typeof LENGTHS;

/** For each kernel, the list that it works through. A kernel is a WGSL function of one item. */
export const LISTS = {
  ...{
    beginTick: 'buckets',
    place: 'surfaceVoxels',
    collideGround: 'surfaceVoxels',
    collideVoxels: 'surfaceVoxels',
    castRay: 'surfaceVoxels',
  },
  ...{
    gradeBonds: 'particles',
    crackByHits: 'struck',
    wakeNear: 'clumps',
    crackByBlast: 'particles',
    applyBlast: 'runs',
  },
  ...{ join: 'cracked', detach: 'cracked', relabel: 'cracked', sumMoments: 'crackedRuns', updateMass: 'clumps' },
  ...{ accelerate: 'clumps', prepare: 'contacts', solve: 'contacts', cacheImpulse: 'contacts' },
  ...{
    applyImpulses: 'clumps',
    applyBlastImpulses: 'clumps',
    integrate: 'clumps',
    resetCounts: 'one',
    countClumps: 'clumps',
  },
  ...{ take: 'clumps', takeAny: 'clumps', restore: 'clumps', restoreLanded: 'clumps' },
  ...{ sweepParticles: 'particles', sweepClumps: 'clumps', recolor: 'particles' },
} as const satisfies Record<string, List>;
export type RubbleKernel = keyof typeof LISTS;

export interface Programs {
  readonly simulation: Program<`${RubbleKernel}All`>;
  readonly ground: Program<'sampleGroundAll'>;
}

/** However many threads there are, they stride through the whole list. */
const entryPoint = (name: string, length: string): string => `
@compute @workgroup_size(LIST_GROUP)
fn ${name}All(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let end = ${length};
  for (var item = id.x; item < end; item += groups.x * LIST_GROUP) { ${name}(item); }
}`;

const CONSTANTS = Object.entries(layout).flatMap(([name, value]) =>
  typeof value === 'number' ? [declareConstants({ [name]: value }, Number.isInteger(value) ? 'u32' : undefined)] : [],
);

const simulations = new WeakMap<GPUDevice, Promise<Programs['simulation']>>();

function compileSimulation(device: GPUDevice): Promise<Programs['simulation']> {
  const names = Object.keys(LISTS) as RubbleKernel[];
  const entryPoints = names.map((name) => entryPoint(name, LENGTHS[LISTS[name]]));
  return Program.compile(device, {
    code: [...CONSTANTS, wide, shared, buffers, contacts, bonds, clumps, solver, queries, ...entryPoints].join('\n'),
    kernels: names.map((name) => `${name}All` as const),
    storage: [
      'particles',
      'clumps',
      'surfaceVoxels',
      'ground',
      'contacts',
      'impulseCache',
      'lists',
      'indirect counters',
    ],
  });
}

/** A device compiles the simulation once, and the ground for each field. */
export async function compilePrograms(device: GPUDevice, fieldCode: string): Promise<Programs> {
  const compiling = simulations.get(device) ?? compileSimulation(device);
  simulations.set(device, compiling);
  const field = [TERRAIN_CONSTANTS, wide, simplex, cellular, ops, edits, fieldCode];
  const [simulation, sampler] = await Promise.all([
    compiling,
    Program.compile(device, {
      code: [...field, shared, ground, entryPoint('sampleGround', `counters[${layout.MISSES}]`)].join('\n'),
      kernels: ['sampleGroundAll'],
      storage: ['tables', 'blocks', 'inputs', 'lists', 'indirect counters', 'ground'],
      readOnly: 5,
    }),
  ]);
  return { simulation, ground: sampler };
}
