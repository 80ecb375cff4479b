// Sums over the samples of a model, in its voxels. Each sample stands for a cube, filled as far as its distance says.
import { MAX_MATERIALS } from '../../../../base/limits.js';
import { forEachCorner } from '../../../../terrain/edit/detach/rows.js';
import {
  BLOCK_SAMPLES,
  BLOCK_SIDE,
  DISTANCE_SCALE,
  distanceIn,
  materialIn,
  NO_MATERIAL,
  sampleIndex,
} from '../../../../volume/block.js';
import { orAir } from '../../../../volume/model/samples.js';
import { forEachBlock, type Octree, OctreeReader } from '../../../../volume/octree.js';
import { cubeBox } from '../../../../volume/sample-box.js';

const HALF_VOXEL = DISTANCE_SCALE / 2;

export class MassIntegrals {
  /** Cubic voxels, by material index. */
  readonly volumes = new Float64Array(MAX_MATERIALS);
  volume = 0;
  /** The integrals of the density times 1; x, y, z; xx, yy, zz; yz, zx, xy. */
  readonly sums = new Float64Array(10);
  private readonly reader: OctreeReader;

  constructor(
    blocks: Octree,
    private readonly densities: readonly number[],
  ) {
    this.reader = new OctreeReader(blocks);
    forEachBlock(
      blocks,
      () => true,
      (block, x, y, z, side) => {
        const { distances, materials } = block;
        if (typeof distances === 'number' && orAir(distances) >= 0) return;
        if (typeof distances !== 'number' || typeof materials !== 'number') {
          forEachCorner(cubeBox(x, y, z, side), (...place) => this.addSamples(...place));
        } else {
          const half = (side - 1) / 2;
          this.addCube(x + half, y + half, z + half, side, side * side * side, materials);
        }
      },
    );
  }

  private addSamples(minX: number, minY: number, minZ: number): void {
    const block = this.reader.block(minX, minY, minZ);
    for (let i = 0; i < BLOCK_SAMPLES; i++) {
      const distance = orAir(distanceIn(block, i));
      if (distance >= HALF_VOXEL) continue;
      const x = minX + (i % BLOCK_SIDE);
      const y = minY + ((i >> 4) % BLOCK_SIDE);
      const z = minZ + (i >> 8);
      const material = distance < 0 ? Math.max(materialIn(block, i), 0) : this.materialBeside(x, y, z);
      if (material !== NO_MATERIAL) this.addCube(x, y, z, 1, Math.min(0.5 - distance / DISTANCE_SCALE, 1), material);
    }
  }

  /** The material of a solid neighbour of a sample, or NO_MATERIAL. */
  private materialBeside(x: number, y: number, z: number): number {
    for (let side = 0; side < 6; side++) {
      const step = (side & 1) * 2 - 1;
      const toX = side < 2 ? x + step : x;
      const toY = side >> 1 === 1 ? y + step : y;
      const toZ = side > 3 ? z + step : z;
      const block = this.reader.block(toX, toY, toZ);
      const index = sampleIndex(toX, toY, toZ);
      if (orAir(distanceIn(block, index)) < 0) return Math.max(materialIn(block, index), 0);
    }
    return NO_MATERIAL;
  }

  private addCube(x: number, y: number, z: number, side: number, volume: number, material: number): void {
    const { sums, densities } = this;
    const mass = volume * densities[material < densities.length ? material : 0];
    const spread = (side * side) / 12;
    this.volumes[material] += volume;
    this.volume += volume;
    sums[0] += mass;
    sums[1] += mass * x;
    sums[2] += mass * y;
    sums[3] += mass * z;
    sums[4] += mass * (x * x + spread);
    sums[5] += mass * (y * y + spread);
    sums[6] += mass * (z * z + spread);
    sums[7] += mass * y * z;
    sums[8] += mass * z * x;
    sums[9] += mass * x * y;
  }
}
