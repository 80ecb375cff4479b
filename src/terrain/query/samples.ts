// The density and material at any point, from the eight samples around it.
import { clamp, divide, norm, type Vec3 } from '../../base/maths/vector.js';
import { BAND, DISTANCE_SCALE, distanceIn, sampleIndex, UNTOUCHED } from '../../volume/block.js';
import { blockAt } from '../../volume/octree.js';
import { cubeBox } from '../../volume/sample-box.js';
import type { Surface } from './surface.js';

interface Corner {
  x: number;
  y: number;
  z: number;
  weight: number;
  /** The density, in metres. */
  density: number;
}

/** The samples that have any weight at a point, all in one unit. */
function cornersAround({ kernel, edits }: Surface, point: Vec3): Corner[] {
  const { voxelSize } = kernel.image;
  const at = divide(point, voxelSize);
  const [x0, y0, z0] = [Math.floor(at.x) | 0, Math.floor(at.y) | 0, Math.floor(at.z) | 0];
  const field = kernel.evaluate(cubeBox(x0, y0, z0, 2));
  const edited: Corner[] = [];
  const untouched: (Corner & { steepness: number })[] = [];
  for (let i = 0; i < 8; i++) {
    const [x, y, z] = [x0 + ((i >> 1) & 1), y0 + (i & 1), z0 + (i >> 2)];
    const weight = (1 - Math.abs(at.x - x)) * (1 - Math.abs(at.y - y)) * (1 - Math.abs(at.z - z));
    if (weight === 0) continue;
    const stored = distanceIn(blockAt(edits, x, y, z), sampleIndex(x, y, z));
    const density = field[i];
    if (stored !== UNTOUCHED) edited.push({ x, y, z, weight, density: (stored / DISTANCE_SCALE) * voxelSize });
    else {
      const steepness = norm(field[i ^ 1] - density, field[i ^ 2] - density, field[i ^ 4] - density);
      untouched.push({ x, y, z, weight, density, steepness });
    }
  }
  if (edited.length === 0) return untouched;
  for (const corner of untouched) {
    corner.density = clamp(corner.density / Math.max(corner.steepness, 1e-30), -BAND, BAND) * voxelSize;
  }
  return [...edited, ...untouched];
}

export function densityAt(surface: Surface, point: Vec3): number {
  return cornersAround(surface, point).reduce((sum, { weight, density }) => sum + weight * density, 0);
}

/** The material of the nearest solid sample around the point; in open air, that of the nearest sample. */
export function materialAt(surface: Surface, point: Vec3): number {
  const rank = ({ weight, density }: Corner): number => weight + (density < 0 ? 1 : 0);
  const { x, y, z } = cornersAround(surface, point).reduce((best, next) => (rank(next) > rank(best) ? next : best));
  return surface.kernel.materialsAt(surface.edits, [x, y, z])[0];
}
