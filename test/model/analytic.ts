import { BLOCK_SAMPLES, BLOCK_SIDE, BlockWriter, packDistance, SATURATED } from '../../src/volume/block.js';
import type { ModelData } from '../../src/volume/model/model.js';
import { type Octree, withBlock } from '../../src/volume/octree.js';

export const VOXEL_SIZE = 0.25;
export const CENTRE = { x: 100.03, y: -7.1, z: 0.4 };

/** A ball around CENTRE, written straight from its formula, so that these tests do not rest on the voxelizer. */
export function ballModel(radiusVoxels: number): ModelData {
  const side = Math.ceil((2 * radiusVoxels + 9) / BLOCK_SIDE) * BLOCK_SIDE;
  const middle = radiusVoxels + 4.3;
  let blocks: Octree = null;
  for (let z = 0; z < side; z += BLOCK_SIDE) {
    for (let y = 0; y < side; y += BLOCK_SIDE) {
      for (let x = 0; x < side; x += BLOCK_SIDE) {
        const writer = new BlockWriter();
        for (let i = 0; i < BLOCK_SAMPLES; i++) {
          const fromCentre = Math.hypot(x + (i & 15) - middle, y + ((i >> 4) & 15) - middle, z + (i >> 8) - middle);
          const packed = packDistance(fromCentre - radiusVoxels);
          if (packed < SATURATED) writer.setDistance(i, packed);
        }
        blocks = withBlock(blocks, x, y, z, writer.finish());
      }
    }
  }
  const at = (voxels: number) => {
    const offset = voxels * VOXEL_SIZE;
    return { x: CENTRE.x + offset, y: CENTRE.y + offset, z: CENTRE.z + offset };
  };
  const bounds = { min: at(-radiusVoxels), max: at(radiusVoxels) };
  const volume = (4 / 3) * Math.PI * (radiusVoxels * VOXEL_SIZE) ** 3;
  return { id: 'ball', bounds, voxelSize: VOXEL_SIZE, volume, origin: at(-middle), blocks };
}
