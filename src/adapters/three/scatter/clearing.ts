// Which instances the edits have taken away. It reads only the edit octree, so undo brings them back.
import { Vector3 } from 'three';
import { UNTOUCHED } from '../../../kernels/assembly/layout.js';
import { distanceIn, materialIn, NO_MATERIAL, sampleIndex } from '../../../volume/block.js';
import type { OctreeReader } from '../../../volume/octree.js';
import type { SampleBox } from '../../../volume/sample-box.js';
import type { Plan } from './plan.js';
import { sizeOf, upAt } from './pose.js';
import type { Tile } from './tile.js';

/** Samples along an instance's height. */
const MAX_STEPS = 32;

const [foot, up] = [new Vector3(), new Vector3()];

/** True if an edit has reshaped the cell, or painted it with a material that the layer shuns. */
function isDisturbed({ rule: { materials } }: Plan, edits: OctreeReader, x: number, y: number, z: number): boolean {
  for (let corner = 0; corner < 8; corner++) {
    const atX = x + (corner & 1);
    const atY = y + ((corner >> 1) & 1);
    const atZ = z + (corner >> 2);
    const block = edits.block(atX, atY, atZ);
    const sample = sampleIndex(atX, atY, atZ);
    if (distanceIn(block, sample) !== UNTOUCHED) return true;
    const material = materialIn(block, sample);
    if (materials && material !== NO_MATERIAL && !materials.includes(material)) return true;
  }
  return false;
}

/** True if something was built across the line from `foot` along `up`. */
function isBuiltOver(edits: OctreeReader, voxels: number): boolean {
  const step = Math.max(1, voxels / MAX_STEPS);
  for (let rise = 1; rise <= voxels; rise += step) {
    const x = Math.round(foot.x + up.x * rise);
    const y = Math.round(foot.y + up.y * rise);
    const distance = edits.distance(x, y, Math.round(foot.z + up.z * rise));
    if (distance < 0 && distance !== UNTOUCHED) return true;
  }
  return false;
}

/** Brings `cleared` up to date for the instances that stand in `box`, and returns how many those are. */
export function clear(plan: Plan, tile: Tile, box: SampleBox, edits: OctreeReader): number {
  let judged = 0;
  for (let index = 0; index < tile.count; index++) {
    const { x, y, z } = tile.footOf(index, foot).divideScalar(plan.voxelSize);
    if (x < box.minX || x > box.maxX || y < box.minY || y > box.maxY || z < box.minZ || z > box.maxZ) continue;
    judged++;
    upAt(plan, tile, index, up);
    const height = (plan.stature * sizeOf(plan, tile, index)) / plan.voxelSize;
    const isGone = isDisturbed(plan, edits, Math.floor(x), Math.floor(y), Math.floor(z)) || isBuiltOver(edits, height);
    tile.cleared[index] = Number(isGone);
  }
  return judged;
}
