// The CPU's welding and orienting, for a mesh whose faces do not agree on which side is solid.

import type { Steps } from '../../base/threads/steps.js';
import { orient } from '../../import/voxelizer/inside/orient.js';
import type { VoxelizeJob } from '../../import/voxelizer/job.js';
import type { Lattice } from '../../import/voxelizer/lattice.js';
import { weld } from '../../import/voxelizer/topology/weld.js';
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
