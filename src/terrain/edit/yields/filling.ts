// How much of the cube around a sample is solid. It is a function of the samples alone.
import { clamp } from '../../../base/maths/vector.js';
import { BAND, BLOCK_SIDE, DISTANCE_SCALE, UNTOUCHED } from '../../../volume/block.js';
import type { OctreeReader } from '../../../volume/octree.js';
import { cubeBox, type SampleBox } from '../../../volume/sample-box.js';
import { type FieldDistances, packEdited } from '../apply/field-distances.js';

/** The slopes of a plane's distance square to a sum of 1, and those at a box's edge to 2. */
const CREASE = 1.8;
const WITH_MARGINS = BLOCK_SIDE + 2;

/** Reads a box of samples: at most a block and one more all round. */
export class Filling {
  /** The box's stored distances: y fastest, then x, then z. */
  readonly distances = new Int16Array(WITH_MARGINS ** 3);
  /** The distances of untouched samples. Without a field, they are air. */
  field: FieldDistances | null = null;
  /** The solid sample whose material fills the cube. `at` moves it from a sample of air to a neighbour. */
  readonly source = [0, 0, 0];
  private box = cubeBox(0, 0, 0, 0);
  private strideX = 0;
  private strideZ = 0;

  read(reader: OctreeReader, box: SampleBox): void {
    reader.copyDistances(box, this.distances);
    this.box = box;
    this.strideX = box.maxY - box.minY + 1;
    this.strideZ = this.strideX * (box.maxX - box.minX + 1);
  }

  setSource(x: number, y: number, z: number): void {
    this.source[0] = x;
    this.source[1] = y;
    this.source[2] = z;
  }

  /** The solid share, from 0 to 1, of the cube around a sample that has the surface between it and a neighbour. */
  at(x: number, y: number, z: number): number {
    const { box, strideX, strideZ } = this;
    const index = (z - box.minZ) * strideZ + (x - box.minX) * strideX + y - box.minY;
    const own = this.distance(index, x, y, z);
    let laplacian = 0;
    let slopes = 0;
    let ownShare = 1;
    let nearest = Infinity;
    for (let axis = 0; axis < 3; axis++) {
      const stride = axis === 0 ? strideX : axis === 1 ? 1 : strideZ;
      let extent = 0;
      for (let step = -1; step <= 1; step += 2) {
        const toX = axis === 0 ? x + step : x;
        const toY = axis === 1 ? y + step : y;
        const toZ = axis === 2 ? z + step : z;
        const next = this.distance(index + step * stride, toX, toY, toZ);
        const crossing = next < 0 === own < 0 ? Infinity : own / (own - next);
        laplacian += next - own;
        extent += Math.min(crossing, 0.5);
        if (crossing < Infinity) slopes += (next - own) * (next - own);
        if (own >= 0 && next < nearest) {
          nearest = next;
          this.setSource(toX, toY, toZ);
        }
      }
      ownShare *= extent;
    }
    if (slopes > CREASE) return own < 0 ? ownShare : 1 - ownShare;
    // The mean distance over the cube, rather than at its middle, takes curvature into account.
    return clamp(0.5 - own - laplacian / 24, 0, 1);
  }

  private distance(index: number, x: number, y: number, z: number): number {
    const { distances, field } = this;
    if (distances[index] === UNTOUCHED) distances[index] = packEdited(field ? field.at(x, y, z) : BAND);
    return distances[index] / DISTANCE_SCALE;
  }
}
