// The samples around a part in one block, and their distances once the part is separated from the rest of the volume.
import { norm } from '../../../base/maths/vector.js';
import type { Kernel } from '../../../kernels/kernel.js';
import { BAND, BLOCK_SIDE, DISTANCE_SCALE, SATURATED, sampleIndex, UNTOUCHED } from '../../../volume/block.js';
import { type Octree, OctreeReader } from '../../../volume/octree.js';
import { cubeBox, grown, type SampleBox } from '../../../volume/sample-box.js';
import { FieldDistances, packEdited } from '../apply/field-distances.js';
import { blockKey, dilated, forEachCorner, NONE, type Rows, type RowsAt, solidsIn } from './rows.js';

const FIELD_BLOCKS_KEPT = 128;

/** A volume's distances in stored units, whether they are edited or the field's. */
export class VolumeDistances {
  readonly reader: OctreeReader;
  private readonly fields = new Map<number, FieldDistances>();

  constructor(
    readonly kernel: Kernel,
    root: Octree,
  ) {
    this.reader = new OctreeReader(root);
  }

  at(x: number, y: number, z: number): number {
    const stored = this.reader.distance(x, y, z);
    if (stored !== UNTOUCHED) return stored;
    let field = this.fields.get(blockKey(x, y, z));
    if (!field) {
      if (this.fields.size === FIELD_BLOCKS_KEPT) this.fields.clear();
      field = new FieldDistances(this.kernel, cubeBox(x & -16, y & -16, z & -16, BLOCK_SIDE), true);
      this.fields.set(blockKey(x, y, z), field);
    }
    return packEdited(field.at(x, y, z));
  }
}

/** A set's samples in a box that may span blocks. */
export function gather(rowsAt: RowsAt, { minX, minY, minZ, maxX, maxY, maxZ }: SampleBox): Rows {
  const width = maxX - minX + 1;
  const rows = new Int32Array(width * (maxZ - minZ + 1));
  const height = (2 << (maxY - minY)) - 1;
  forEachCorner({ minX, minY, minZ, maxX, maxY, maxZ }, (blockX, blockY, blockZ) => {
    const from = rowsAt(blockX, blockY, blockZ);
    if (from === NONE) return;
    for (let z = Math.max(blockZ, minZ); z <= Math.min(blockZ + 15, maxZ); z++) {
      for (let x = Math.max(blockX, minX); x <= Math.min(blockX + 15, maxX); x++) {
        const bits = from[(z & 15) * BLOCK_SIDE + (x & 15)];
        rows[(z - minZ) * width + x - minX] |=
          (blockY < minY ? bits >> (minY - blockY) : bits << (blockY - minY)) & height;
      }
    }
  });
  return rows;
}

/** Some solid samples, and what lies round them. */
interface SolidRows {
  readonly rows: Rows;
  /** The solid samples and their 6 neighbours. */
  readonly touching: Rows;
  /** The samples that are within the band of a solid one, on every axis. */
  readonly near: Rows;
}

export class Neighbourhood {
  readonly part: SolidRows;
  readonly rest: SolidRows;
  /** Every sample that is not in the part. */
  private readonly outside: SolidRows;
  private readonly besideAir: Rows;
  private readonly padded: SampleBox;
  private readonly width: number;

  /** Covers the samples in `box`, which lies within a block. `part` has the part's samples, for BAND more all round. */
  constructor(
    private readonly distances: VolumeDistances,
    box: SampleBox,
    part: Rows,
  ) {
    this.padded = grown(box, BAND);
    const width = this.padded.maxX - this.padded.minX + 1;
    const height = (2 << (this.padded.maxY - this.padded.minY)) - 1;
    const solids = solidsIn(distances.kernel, distances.reader.root, this.padded);
    const solidOf = (rows: Rows): SolidRows => {
      if (rows.every((bits) => bits === 0)) return { rows, touching: rows, near: rows };
      let near = rows;
      for (let i = 0; i < BAND; i++) near = dilated(near, width, true);
      return { rows, touching: dilated(rows, width), near };
    };
    this.width = width;
    this.part = solidOf(part);
    this.rest = solidOf(solids.map((bits, row) => bits & ~part[row]));
    this.outside = solidOf(part.map((bits) => ~bits & height));
    this.besideAir = dilated(
      solids.map((bits) => ~bits & height),
      width,
    );
  }

  has(rows: Rows, x: number, y: number, z: number): boolean {
    const { minX, minY, minZ } = this.padded;
    return ((rows[(z - minZ) * this.width + x - minX] >> (y - minY)) & 1) === 1;
  }

  /** Visits the samples of the box that are in the part or its band. */
  forEachNear(visit: (x: number, y: number, z: number, index: number) => void): void {
    const { minX, minY, minZ, maxX, maxY, maxZ } = this.padded;
    const inBox = (1 << (maxY - minY + 1 - BAND)) - (1 << BAND);
    for (let z = minZ + BAND; z <= maxZ - BAND; z++) {
      for (let x = minX + BAND; x <= maxX - BAND; x++) {
        for (let bits = this.part.near[(z - minZ) * this.width + x - minX] & inBox; bits; bits &= bits - 1) {
          const y = minY + 31 - Math.clz32(bits & -bits);
          visit(x, y, z, sampleIndex(x, y, z));
        }
      }
    }
  }

  /** Whether a sample is in the part, and too deep for its distance to matter. */
  isDeep(x: number, y: number, z: number): boolean {
    return !this.has(this.outside.near, x, y, z);
  }

  /**
   * A sample's distance when only `kept` is left, or null if it stays as it is. Both ends of each edge that crosses
   * the kept surface do, so no vertex moves.
   */
  distanceWithout(gone: SolidRows, kept: SolidRows, x: number, y: number, z: number): number | null {
    if (this.has(kept.touching, x, y, z) || !this.has(gone.near, x, y, z)) return null;
    if (!this.has(kept.near, x, y, z)) return SATURATED;
    const toKept = this.distanceTo(kept, x, y, z);
    if (!this.has(gone.rows, x, y, z) && this.distanceTo(gone, x, y, z) >= toKept) return null;
    return Math.max(packEdited(toKept), this.distances.at(x, y, z));
  }

  /** The distance in voxels to a solid, by way of its outermost samples, whose own distances say how deep they lie. */
  private distanceTo({ rows }: SolidRows, x: number, y: number, z: number): number {
    const { padded, width, besideAir } = this;
    const window = ((2 << (2 * BAND)) - 1) << (y - BAND - padded.minY);
    let least = BAND;
    for (let k = z - BAND; k <= z + BAND; k++) {
      for (let i = x - BAND; i <= x + BAND; i++) {
        const row = (k - padded.minZ) * width + i - padded.minX;
        for (let bits = rows[row] & besideAir[row] & window; bits; bits &= bits - 1) {
          const j = padded.minY + 31 - Math.clz32(bits & -bits);
          const apart = norm(i - x, j - y, k - z);
          if (apart - 1 < least)
            least = Math.min(least, apart + Math.max(this.distances.at(i, j, k) / DISTANCE_SCALE, -1));
        }
      }
    }
    return least;
  }
}
