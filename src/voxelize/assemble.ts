// From a finished grid of distances to a model.
import { type Box, clamp, type Vec3, vec3 } from '../core/geometry.js';
import { contentId } from '../model/hash.js';
import type { ModelData } from '../model/model.js';
import { BLOCK_SAMPLES, BLOCK_SIDE, DISTANCE_SCALE, NO_MATERIAL, SATURATED } from '../storage/block.js';
import { cubeBox, type Octree, overlaps, rewrite } from '../storage/octree.js';
import { ALL_AIR, ALL_SOLID, type BlockGrid } from './block-grid.js';
import { type Lattice, MESH_START, noSurface } from './lattice.js';
import { type Facets, highest, lowest } from './triangles.js';

const toVec3 = ([x, y, z]: number[]): Vec3 => vec3(x, y, z);

export function assemble(grid: BlockGrid, facets: Facets, lattice: Lattice): ModelData {
  const { voxelSize } = lattice;
  const voxels = grid.blocks.reduce((sum, block) => sum + solidVoxels(block), 0);
  if (voxels === 0) throw noSurface();
  const content = {
    bounds: boundsOf(facets, lattice),
    voxelSize,
    volume: voxels * voxelSize * voxelSize * voxelSize,
    origin: toVec3(lattice.min.map((low) => low - MESH_START * voxelSize)),
    blocks: toOctree(grid),
  };
  return { id: contentId(content), ...content };
}

/** A sample on the surface stands for half a voxel, and one half a voxel deep for a whole one. */
function solidVoxels(block: Int16Array): number {
  if (block === ALL_AIR) return 0;
  if (block === ALL_SOLID) return BLOCK_SAMPLES;
  let sum = 0;
  for (let index = 0; index < BLOCK_SAMPLES; index++) {
    sum += clamp((DISTANCE_SCALE >> 1) - block[index], 0, DISTANCE_SCALE);
  }
  return sum / DISTANCE_SCALE;
}

/** The mesh's box, and whatever thickening has added to it. */
function boundsOf({ corners, swellings, count }: Facets, { min, max, voxelSize }: Lattice): Box {
  const low = [...min];
  const high = [...max];
  for (let facet = 0; facet < count; facet++) {
    const swelling = swellings[facet];
    for (let axis = 0; swelling > 0 && axis < 3; axis++) {
      const at = facet * 9 + axis;
      low[axis] = Math.min(low[axis], min[axis] + (lowest(corners, at) - swelling - MESH_START) * voxelSize);
      high[axis] = Math.max(high[axis], min[axis] + (highest(corners, at) + swelling - MESH_START) * voxelSize);
    }
  }
  return { min: toVec3(low), max: toVec3(high) };
}

function isAll(block: Int16Array, value: number): boolean {
  for (let index = 0; index < BLOCK_SAMPLES; index++) if (block[index] !== value) return false;
  return true;
}

function toOctree(grid: BlockGrid): Octree {
  const [sizeX, sizeY, sizeZ] = grid.size;
  const box = { ...cubeBox(0, 0, 0, 1), maxX: sizeX - 1, maxY: sizeY - 1, maxZ: sizeZ - 1 };
  return rewrite(null, (_node, x, y, z, side) => {
    if (!overlaps(box, x, y, z, side)) return null;
    if (side > BLOCK_SIDE) return undefined;
    const block = grid.block(x, y, z);
    if (block === ALL_AIR || isAll(block, SATURATED)) return null;
    return { distances: block === ALL_SOLID || isAll(block, -SATURATED) ? -SATURATED : block, materials: NO_MATERIAL };
  });
}
