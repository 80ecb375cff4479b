// Finds the instances that edits have removed. It reads only the edit octree, so an undo brings them back.
import { MutableVec3 } from '../../base/maths/mutable-vector.js';
import { UNTOUCHED } from '../../kernels/assembly/layout.js';
import { distanceIn, materialIn, NO_MATERIAL, sampleIndex } from '../../volume/block.js';
import type { OctreeReader } from '../../volume/octree.js';
import type { SampleBox } from '../../volume/sample-box.js';
import type { LayerSpec } from './layer-spec.js';
import { sizeOf, upAt } from './pose.js';
import type { ScatterTile } from './tile.js';

/** The most samples that are tested along an instance's height. */
const MAX_STEPS = 32;

const [position, up] = [new MutableVec3(), new MutableVec3()];

/** True if an edit has reshaped the cell, or painted it with a material that the layer does not allow. */
function isDisturbed(
  { rule: { materials } }: LayerSpec,
  edits: OctreeReader,
  x: number,
  y: number,
  z: number,
): boolean {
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

/** True if something was built across the line from `position` along `up`. */
function isBuiltOver(edits: OctreeReader, voxels: number): boolean {
  const step = Math.max(1, voxels / MAX_STEPS);
  for (let rise = 1; rise <= voxels; rise += step) {
    const x = Math.round(position.x + up.x * rise);
    const y = Math.round(position.y + up.y * rise);
    const distance = edits.distance(x, y, Math.round(position.z + up.z * rise));
    if (distance < 0 && distance !== UNTOUCHED) return true;
  }
  return false;
}

/** Brings `removed` up to date for the instances that stand in `box`, and returns how many those are. */
export function updateRemoved(spec: LayerSpec, tile: ScatterTile, box: SampleBox, edits: OctreeReader): number {
  let checked = 0;
  for (let index = 0; index < tile.count; index++) {
    const { x, y, z } = tile.positionOf(index, position).divideScalar(spec.voxelSize);
    if (x < box.minX || x > box.maxX || y < box.minY || y > box.maxY || z < box.minZ || z > box.maxZ) continue;
    checked++;
    upAt(spec, tile, index, up);
    const height = (spec.modelHeight * sizeOf(spec, tile, index)) / spec.voxelSize;
    const isGone = isDisturbed(spec, edits, Math.floor(x), Math.floor(y), Math.floor(z)) || isBuiltOver(edits, height);
    tile.removed[index] = Number(isGone);
  }
  return checked;
}
