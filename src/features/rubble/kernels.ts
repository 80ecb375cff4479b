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
import keeping from '../../../wgsl/rubble/queries.wgsl?raw';
import shared from '../../../wgsl/rubble/shared.wgsl?raw';
import motion from '../../../wgsl/rubble/solver.wgsl?raw';
import edits from '../../../wgsl/terrain/edits.wgsl?raw';
import { declareConstants, Program } from '../../gpu/program.js';
import { TERRAIN_CONSTANTS } from '../../gpu/terrain/kernels.js';
import * as layout from './layout.js';

/** The lists that kernels work through, and their lengths, most of which only the GPU knows. */
const LENGTHS = {
  one: '1u',
  buckets: 'settings.gridMask + 1',
  particles: 'settings.particleCount',
  runs: 'settings.particleCount / RUN',
  struck: 'settings.particleCount * count(HITS)',
  cracked: 'settings.particleCount * count(CRACKS)',
  crackedRuns: 'settings.particleCount / RUN * count(CRACKS)',
  spots: 'count(SPOTS)',
  contacts: 'contactCount()',
  clumps: 'count(CLUMP_END)',
};
export type List = keyof typeof LENGTHS;

/** For each kernel, the list that it works through. A kernel is a WGSL function of one item. */
export const LISTS = {
  ...{ beginTick: 'buckets', place: 'spots', meetGround: 'spots', meetOthers: 'spots', castRay: 'spots' },
  ...{ gradeBonds: 'particles', crackByHits: 'struck', rouse: 'clumps', crackByBlast: 'particles', blow: 'runs' },
  ...{ join: 'cracked', detach: 'cracked', adopt: 'cracked', weigh: 'crackedRuns', reshape: 'clumps' },
  ...{ accelerate: 'clumps', prepare: 'contacts', solve: 'contacts', remember: 'contacts' },
  ...{ absorb: 'clumps', absorbBlast: 'clumps', advance: 'clumps', announce: 'one', survey: 'clumps' },
  ...{ take: 'clumps', takeAny: 'clumps', giveBack: 'clumps', giveBackLanded: 'clumps' },
  ...{ sweepParticles: 'particles', sweepClumps: 'clumps' },
} as const satisfies Record<string, List>;
export type Kernel = keyof typeof LISTS;

export interface Programs {
  readonly simulation: Program<`${Kernel}All`>;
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
  const names = Object.keys(LISTS) as Kernel[];
  const entryPoints = names.map((name) => entryPoint(name, LENGTHS[LISTS[name]]));
  return Program.compile(device, {
    code: [...CONSTANTS, wide, shared, buffers, contacts, bonds, clumps, motion, keeping, ...entryPoints].join('\n'),
    kernels: names.map((name) => `${name}All` as const),
    storage: ['particles', 'clumps', 'spots', 'ground', 'contacts', 'memory', 'lists', 'indirect counters'],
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
      storage: ['tables', 'blocks', 'order', 'lists', 'indirect counters', 'ground'],
      readOnly: 5,
    }),
  ]);
  return { simulation, ground: sampler };
}
