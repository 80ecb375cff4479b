// Compiles the WGSL of wgsl/topology and wgsl/voxelize, and describes what a job's passes share.
import facet from '../../../wgsl/facet.wgsl?raw';
import topologyBuffers from '../../../wgsl/topology/buffers.wgsl?raw';
import patches from '../../../wgsl/topology/patches.wgsl?raw';
import weld from '../../../wgsl/topology/weld.wgsl?raw';
import batches from '../../../wgsl/voxelize/batches.wgsl?raw';
import bins from '../../../wgsl/voxelize/bins.wgsl?raw';
import buffers from '../../../wgsl/voxelize/buffers.wgsl?raw';
import distances from '../../../wgsl/voxelize/distances.wgsl?raw';
import fill from '../../../wgsl/voxelize/fill.wgsl?raw';
import holeQuads from '../../../wgsl/voxelize/hole-quads.wgsl?raw';
import pack from '../../../wgsl/voxelize/pack.wgsl?raw';
import parts from '../../../wgsl/voxelize/parts.wgsl?raw';
import pieces from '../../../wgsl/voxelize/pieces.wgsl?raw';
import probes from '../../../wgsl/voxelize/probes.wgsl?raw';
import winding from '../../../wgsl/voxelize/winding.wgsl?raw';
import { MAX_SURFACE_VOXELS } from '../../import/limits.js';
import { MESH_START, MIN_THICKNESS, STEPS_PER_VOXEL } from '../../import/voxelizer/grid/lattice.js';
import { BAND, DISTANCE_SCALE, SATURATED } from '../../volume/block.js';
import type { Buffers } from '../buffers.js';
import { checked } from '../device.js';
import { declareConstants, Program } from '../program.js';
import type { CpuPasses } from './cpu-passes.js';
import { AIR_BLOCK, AREA_SCALE, ENTRY_WORDS, FIRST_MIXED, LEAF, LONGEST_RIM, SOLID_BLOCK } from './layout.js';

const TOPOLOGY = ['listVertices', 'weldTriangles', 'listEdges', 'pairEdges', 'measurePatches', 'checkPatches'] as const;
const SAMPLING = [
  'listParts',
  'splitParts',
  'binFacets',
  'settleBricks',
  'assignSlots',
  'windBricks',
  'castRays',
  'fillRows',
  'classifyPieces',
  'keepPieces',
  'measureDistances',
  'findHoleQuads',
  'placeHoleQuads',
  'listBlocks',
  'packBlocks',
] as const;

export type SamplingKernel = (typeof SAMPLING)[number];

export interface VoxelizeKernels {
  topology: Program<(typeof TOPOLOGY)[number]>;
  sampling: Program<SamplingKernel>;
}

export function compileKernels(device: GPUDevice): Promise<VoxelizeKernels> {
  // A brick has 256 pairs of samples. At the compatibility level a workgroup has 128 threads, which take two each.
  const { maxComputeInvocationsPerWorkgroup, maxComputeWorkgroupSizeX } = device.limits;
  const BRICK_GROUP = Math.min(maxComputeInvocationsPerWorkgroup, maxComputeWorkgroupSizeX) >= 256 ? 256 : 128;
  const common = [
    declareConstants({ STEPS_PER_VOXEL, BAND, DISTANCE_SCALE, MESH_START, MIN_THICKNESS, AREA_SCALE }, 'f32'),
    declareConstants({ SATURATED }, 'i32'),
    declareConstants({ LEAF, AIR_BLOCK, SOLID_BLOCK, FIRST_MIXED, ENTRY_WORDS, LONGEST_RIM, BRICK_GROUP }, 'u32'),
    declareConstants({ AREA_LIMIT: MAX_SURFACE_VOXELS * AREA_SCALE }, 'u32'),
    facet,
  ];
  return checked(device, async () => {
    const [topology, sampling] = await Promise.all([
      Program.compile(device, {
        code: [...common, topologyBuffers, weld, patches].join('\n'),
        kernels: TOPOLOGY,
        storage: ['report', 'points', 'indices', 'table', 'patches', 'triangles'],
      }),
      Program.compile(device, {
        code: [
          ...common,
          buffers,
          batches,
          bins,
          winding,
          fill,
          parts,
          probes,
          pieces,
          distances,
          holeQuads,
          pack,
        ].join('\n'),
        kernels: SAMPLING,
        storage: ['counts', 'facets', 'bricks', 'links', 'pairs', 'parts', 'clusters', 'packed'],
      }),
    ]);
    return { topology, sampling };
  });
}

/** What the passes of one job work with. */
export interface VoxelizeContext {
  device: GPUDevice;
  buffers: Buffers;
  kernels: VoxelizeKernels;
  cpuWorker: CpuPasses;
  signal: AbortSignal | undefined;
  report(fraction: number): void;
  /** Reports progress, and throws if the job has been cancelled or the device is gone. */
  reached(fraction: number): void;
}
