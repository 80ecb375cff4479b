// The CPU's welding and orienting, for a mesh whose faces do not agree on which side is solid.
import { orient } from '../../voxelize/inside/orient.js';
import type { VoxelizeJob } from '../../voxelize/job.js';
import type { Lattice } from '../../voxelize/lattice.js';
import type { Steps } from '../../voxelize/steps.js';
import { weld } from '../../voxelize/topology/weld.js';
import { type Caps, packCaps, packFacets } from './caps.js';

export interface RepairTask extends Pick<VoxelizeJob, 'positions' | 'indices'> {
  lattice: Lattice;
}

export interface RepairedMesh {
  triangles: Float32Array;
  caps: Caps;
}

export function* repair({ positions, indices, lattice }: RepairTask): Steps<RepairedMesh> {
  const welded = weld(positions, indices, lattice);
  yield 0;
  const { corners, inShell, caps } = yield* orient(welded, lattice);
  return { triangles: packFacets(corners, inShell), caps: packCaps(caps) };
}
