// Moves a mesh's vertices onto the lattice.

import type { Steps } from '../../base/threads/steps.js';
import type { VoxelizeJob } from '../../import/voxelizer/job.js';
import { type Lattice, MESH_START, STEPS_PER_VOXEL } from '../../import/voxelizer/lattice.js';

const NUMBERS_PER_STEP = 3 << 16;

/** On the CPU, since positions may be 64-bit, or in units that an f32 cannot be scaled from. */
export function* snap(positions: VoxelizeJob['positions'], lattice: Lattice): Steps<Int32Array> {
  const points = new Int32Array(positions.length);
  for (let first = 0; first < points.length; first += NUMBERS_PER_STEP) {
    snapRange(points, positions, first, Math.min(first + NUMBERS_PER_STEP, points.length), lattice);
    yield first / points.length;
  }
  return points;
}

function snapRange(
  points: Int32Array,
  positions: VoxelizeJob['positions'],
  first: number,
  end: number,
  { min, voxelSize }: Lattice,
): void {
  const scale = STEPS_PER_VOXEL / voxelSize;
  const start = MESH_START * STEPS_PER_VOXEL + 0.5;
  const x = min[0];
  const y = min[1];
  const z = min[2];
  for (let i = first; i < end; i += 3) {
    points[i] = (positions[i] - x) * scale + start;
    points[i + 1] = (positions[i + 1] - y) * scale + start;
    points[i + 2] = (positions[i + 2] - z) * scale + start;
  }
}
