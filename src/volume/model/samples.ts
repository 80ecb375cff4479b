// Reading a model's stored samples, where an untouched one is air.
import { BLOCK_SAMPLES, BLOCK_SIDE, distanceIn, materialIn, NO_MATERIAL, SATURATED, UNTOUCHED } from '../block.js';
import { childrenOf, forEachBlock, isBranch, type Octree, OctreeReader } from '../octree.js';
import type { ModelData } from './model.js';

/** A stored distance, with an untouched sample read as air. */
export const orAir = (stored: number): number => (stored === UNTOUCHED ? SATURATED : stored);

export const hasColors = (node: Octree): boolean =>
  isBranch(node) ? childrenOf(node).some(hasColors) : node?.colors !== undefined;

const highestMaterials = new WeakMap<ModelData, number>();

function highestIn(node: Octree): number {
  if (isBranch(node)) return Math.max(...childrenOf(node).map(highestIn));
  if (!node || typeof node.materials === 'number') return (node?.materials as number | undefined) ?? NO_MATERIAL;
  let highest = NO_MATERIAL;
  for (let i = 0; i < BLOCK_SAMPLES; i++) {
    if (node.materials[i] > highest && orAir(distanceIn(node, i)) < 0) highest = Math.max(highest, materialIn(node, i));
  }
  return highest;
}

/** The highest material of any solid sample, or NO_MATERIAL if the model has none. Only a piece has materials. */
export function highestMaterial(model: ModelData): number {
  const highest = highestMaterials.get(model) ?? highestIn(model.blocks);
  highestMaterials.set(model, highest);
  return highest;
}

/** The points, in voxels, where the surface crosses an edge of the lattice. */
export function surfacePoints(blocks: Octree): Float32Array {
  const reader = new OctreeReader(blocks);
  const points: number[] = [];
  const addCrossing = (x: number, y: number, z: number, inside: number, dx: number, dy: number, dz: number): void => {
    const outside = orAir(reader.distance(x + dx, y + dy, z + dz));
    if (outside < 0) return;
    const t = inside / (inside - outside);
    points.push(x + t * dx, y + t * dy, z + t * dz);
  };
  forEachBlock(
    blocks,
    () => true,
    ({ distances }, blockX, blockY, blockZ) => {
      if (typeof distances === 'number') return;
      for (let index = 0; index < distances.length; index++) {
        const inside = distances[index];
        // Stored distances are true, so a saturated sample has no neighbour across the surface.
        if (inside >= 0 || inside <= -SATURATED) continue;
        const x = blockX + (index % BLOCK_SIDE);
        const y = blockY + ((index >> 4) % BLOCK_SIDE);
        const z = blockZ + (index >> 8);
        for (let step = -1; step <= 1; step += 2) {
          addCrossing(x, y, z, inside, step, 0, 0);
          addCrossing(x, y, z, inside, 0, step, 0);
          addCrossing(x, y, z, inside, 0, 0, step);
        }
      }
    },
  );
  return new Float32Array(points);
}
