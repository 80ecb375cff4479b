// Finds the samples whose cubes hold something else after an edit than before it, with how full they are and of what.
import type { Kernel, Side } from '../../../kernels/kernel.js';
import {
  BLOCK_SIDE,
  type Block,
  materialIn,
  NO_MATERIAL,
  sampleIndex,
  UNTOUCHED,
  UNTOUCHED_BLOCK,
} from '../../../volume/block.js';
import { FULL_CUBE, isSameMixture, type Mixture, unpackMixtures } from '../../../volume/mixtures.js';
import { childOf, isBranch, type Octree, OctreeReader, ROOT_MIN, ROOT_SIDE } from '../../../volume/octree.js';
import {
  boxOfBits,
  type Cube,
  cubeBox,
  enclosing,
  grown,
  intersection,
  meetsCube,
  overlaps,
  type SampleBox,
  sampleCount,
} from '../../../volume/sample-box.js';
import { groundSide } from '../apply/apply.js';
import { FieldDistances } from '../apply/field-distances.js';
import { Filling } from './filling.js';

/** The most samples to compare at once. With its margins, a larger box is more than the kernel can evaluate. */
const MAX_BOX_SAMPLES = 15 ** 3;
/** Up to this many samples in wholly dug cubes, the field's materials are counted one by one. */
const MAX_COUNTED_SAMPLES = 2 ** 24;
/** Past that, their shares are estimated from this many, so that the cost of a dig follows its surface. */
const MATERIAL_SAMPLES = 2 ** 21;

/** What the samples say of the cube around one of them, and the mixture that overrides that, if there is one. */
export interface Contents {
  /** How full the cube is, from 0 to FULL_CUBE. */
  amount: number;
  /** The material is meaningless where `amount` is 0. */
  material: number;
  isSolid: boolean;
  mixture: Mixture | undefined;
}

export interface Comparer {
  /** Called for each sample whose cube changed. The two objects are reused for the next sample. */
  sample(was: Contents, is: Contents, x: number, y: number, z: number): void;
  /** Called for ground far from any surface, all of which was added or removed. */
  bulk(material: number, amount: number, isAdded: boolean): void;
}

const newRows = (): Int32Array => new Int32Array((BLOCK_SIDE + 2) ** 2);

/** The buffers for one version of a box of samples. */
class VersionBuffers {
  readonly filling = new Filling();
  /** Rows of bits along y, as the kernel gives them. */
  readonly signs = newRows();
  /** How full each listed sample's cube is. */
  readonly amounts = new Uint16Array(MAX_BOX_SAMPLES);
  /** Each listed sample's index in `sources`, or -1 where its material is that of the other version. */
  readonly sourceIndices = new Int16Array(MAX_BOX_SAMPLES);
  /** The samples whose materials are needed. */
  readonly sources = new Int32Array(3 * MAX_BOX_SAMPLES);
  sourceCount = 0;

  /**
   * How full the cube is around the sample at `bit` in `row`. Moves `filling.source` to the sample that gives it its
   * material.
   */
  amountAt(row: number, bit: number, beside: number, x: number, y: number, z: number): number {
    this.filling.setSource(x, y, z);
    if (beside & bit) return Math.round(this.filling.at(x, y, z) * FULL_CUBE);
    return this.signs[row] & bit ? FULL_CUBE : 0;
  }

  listSource(): number {
    for (let axis = 0; axis < 3; axis++) this.sources[3 * this.sourceCount + axis] = this.filling.source[axis];
    return this.sourceCount++;
  }

  materials(kernel: Kernel, root: Octree): Uint8Array {
    return kernel.materialsAt(root, this.sources.subarray(0, 3 * this.sourceCount));
  }
}

const [old, fresh] = [new VersionBuffers(), new VersionBuffers()];
const [changedRows, measuredRows] = [newRows(), newRows()];
/** For each listed sample: its row, times 32, plus its bit's place. */
const listed = new Uint16Array(MAX_BOX_SAMPLES);

/** A bit for each sample of a row that has a neighbour whose bit differs. */
function besideEdge(rows: Int32Array, row: number, rowsPerLayer: number): number {
  const own = rows[row];
  const across = (own ^ rows[row - 1]) | (own ^ rows[row + 1]);
  const along = (own ^ rows[row - rowsPerLayer]) | (own ^ rows[row + rowsPerLayer]);
  return (own ^ (own << 1)) | (own ^ (own >> 1)) | across | along;
}

/** Fills both readings' signs, and `changedRows`. */
function readRows(kernel: Kernel, before: OctreeReader, after: OctreeReader, box: SampleBox): void {
  kernel.findSigns(null, box);
  old.filling.read(before, box);
  fresh.filling.read(after, box);
  const [olds, news] = [old.filling.distances, fresh.filling.distances];
  const height = box.maxY - box.minY + 1;
  for (let row = 0, index = 0, end = sampleCount(box); index < end; row++) {
    let was = kernel.signRow(row);
    let is = was;
    let changed = 0;
    for (let bit = 1; bit >> height === 0; bit <<= 1, index++) {
      const then = olds[index];
      const now = news[index];
      if (then !== UNTOUCHED) was = (was & ~bit) | ((then >> 31) & bit);
      if (now !== UNTOUCHED) is = (is & ~bit) | ((now >> 31) & bit);
      if (then !== now) changed |= bit;
    }
    old.signs[row] = was;
    fresh.signs[row] = is;
    changedRows[row] = changed;
  }
}

type MixturesBySample = ReadonlyMap<number, Mixture>;

/** Leaves in `measuredRows` the samples with a mixture that differs or lies beside a change, even if they are all air. */
function markMixed(olds: MixturesBySample, news: MixturesBySample, box: SampleBox): void {
  const width = box.maxX - box.minX + 3;
  measuredRows.fill(0);
  for (const index of olds === news ? olds.keys() : [...olds.keys(), ...news.keys()]) {
    const x = (box.minX & -BLOCK_SIDE) + (index & 15);
    const y = (box.minY & -BLOCK_SIDE) + ((index >> 4) & 15);
    const z = (box.minZ & -BLOCK_SIDE) + (index >> 8);
    if (!overlaps(box, x, y, z, 1)) continue;
    const row = (z - box.minZ + 1) * width + x - box.minX + 1;
    const isSame = isSameMixture(olds.get(index), news.get(index));
    measuredRows[row] |= (2 << (y - box.minY)) & (isSame ? changedRows[row] | besideEdge(changedRows, row, width) : -1);
  }
}

/** Adds the samples whose filling may differ to `measuredRows`, and returns a box around all in it, if there are any. */
function markRefilled(box: SampleBox): SampleBox | null {
  const width = box.maxX - box.minX + 3;
  const inner = (2 << (box.maxY - box.minY + 1)) - 2;
  let [xs, ys, zs] = [0, 0, 0];
  for (let k = 1; k <= box.maxZ - box.minZ + 1; k++) {
    for (let i = 1; i < width - 1; i++) {
      const row = k * width + i;
      const beside = besideEdge(old.signs, row, width) | besideEdge(fresh.signs, row, width);
      const nearChange = changedRows[row] | besideEdge(changedRows, row, width);
      measuredRows[row] |= ((beside & nearChange) | (old.signs[row] ^ fresh.signs[row])) & inner;
      if (measuredRows[row] === 0) continue;
      xs |= 1 << i;
      ys |= measuredRows[row];
      zs |= 1 << k;
    }
  }
  return ys === 0 ? null : boxOfBits(box.minX - 1, box.minY - 1, box.minZ - 1, xs, ys, zs);
}

function haveOneSource(before: OctreeReader, after: OctreeReader): boolean {
  const { source } = old.filling;
  const x = source[0];
  const y = source[1];
  const z = source[2];
  const other = fresh.filling.source;
  if (x !== other[0] || y !== other[1] || z !== other[2]) return false;
  const index = sampleIndex(x, y, z);
  return materialIn(before.block(x, y, z), index) === materialIn(after.block(x, y, z), index);
}

/** Lists the samples in `measuredRows` with their amounts and sources, and returns their count. */
function listSamples(before: OctreeReader, after: OctreeReader, measured: SampleBox, padded: SampleBox): number {
  const width = padded.maxX - padded.minX + 1;
  let count = 0;
  old.sourceCount = fresh.sourceCount = 0;
  for (let z = measured.minZ; z <= measured.maxZ; z++) {
    for (let x = measured.minX; x <= measured.maxX; x++) {
      const row = (z - padded.minZ) * width + x - padded.minX;
      const wasBeside = besideEdge(old.signs, row, width);
      const isBeside = besideEdge(fresh.signs, row, width);
      for (let bits = measuredRows[row]; bits; bits &= bits - 1, count++) {
        const bit = bits & -bits;
        const place = 31 - Math.clz32(bit);
        const was = old.amountAt(row, bit, wasBeside, x, padded.minY + place, z);
        const is = fresh.amountAt(row, bit, isBeside, x, padded.minY + place, z);
        listed[count] = (row << 5) | place;
        old.amounts[count] = was;
        fresh.amounts[count] = is;
        old.sourceIndices[count] = was > 0 ? old.listSource() : -1;
        fresh.sourceIndices[count] = is === 0 || (was > 0 && haveOneSource(before, after)) ? -1 : fresh.listSource();
      }
    }
  }
  return count;
}

/** `box` lies within one block. */
function compareSamples(kernel: Kernel, before: OctreeReader, after: OctreeReader, box: SampleBox, to: Comparer): void {
  if (sampleCount(box) > MAX_BOX_SAMPLES) {
    const middle = (box.minZ + box.maxZ) >> 1;
    compareSamples(kernel, before, after, { ...box, maxZ: middle }, to);
    compareSamples(kernel, before, after, { ...box, minZ: middle + 1 }, to);
    return;
  }
  const [oldPacked, newPacked] = [before, after].map((reader) => reader.block(box.minX, box.minY, box.minZ).mixtures);
  const olds = unpackMixtures(oldPacked);
  const news = newPacked === oldPacked ? olds : unpackMixtures(newPacked);
  const padded = grown(box, 1);
  readRows(kernel, before, after, padded);
  markMixed(olds, news, box);
  const measured = markRefilled(box);
  if (!measured) return;
  old.filling.field = fresh.filling.field = new FieldDistances(kernel, grown(measured, 1));
  const count = listSamples(before, after, measured, padded);
  // The fields are dropped, or the buffers would keep the kernel's memory after its world has gone.
  old.filling.field = fresh.filling.field = null;

  const [oldMaterials, newMaterials] = [old.materials(kernel, before.root), fresh.materials(kernel, after.root)];
  const [was, is] = [0, 1].map((): Contents => ({ amount: 0, material: 0, isSolid: false, mixture: undefined }));
  const width = padded.maxX - padded.minX + 1;
  for (let i = 0; i < count; i++) {
    const row = listed[i] >> 5;
    const place = listed[i] & 31;
    const x = padded.minX + (row % width);
    const y = padded.minY + place;
    const z = padded.minZ + ((row / width) | 0);
    was.amount = old.amounts[i];
    is.amount = fresh.amounts[i];
    was.material = old.sourceIndices[i] < 0 ? 0 : oldMaterials[old.sourceIndices[i]];
    is.material = fresh.sourceIndices[i] < 0 ? was.material : newMaterials[fresh.sourceIndices[i]];
    was.isSolid = ((old.signs[row] >> place) & 1) === 1;
    is.isSolid = ((fresh.signs[row] >> place) & 1) === 1;
    was.mixture = oldPacked && olds.get(sampleIndex(x, y, z));
    is.mixture = newPacked && news.get(sampleIndex(x, y, z));
    to.sample(was, is, x, y, z);
  }
}

/** Takes `share` of the samples of each layer, spread by the golden ratio. */
function estimateField(
  kernel: Kernel,
  cube: SampleBox,
  share: number,
  isAdded: boolean,
  to: Pick<Comparer, 'bulk'>,
): void {
  const { minX, minY, minZ, maxX } = cube;
  const side = maxX - minX + 1;
  const area = side * side;
  const count = Math.ceil(area * share);
  const stride = Math.floor(area * 0.618) | 1;
  for (let y = minY, place = 0; y < minY + side; y++) {
    const points: number[] = [];
    for (let i = 0; i < count; i++) {
      place = (place + stride) % area;
      points.push(minX + (place % side), y, minZ + Math.floor(place / side));
    }
    for (const material of kernel.materialsAt(null, points)) to.bulk(material, (area / count) * FULL_CUBE, isAdded);
  }
}

/** A cube of the field's own materials, all of which was added or removed. */
export interface FieldCube {
  readonly cube: SampleBox;
  readonly isAdded: boolean;
}

export function countFieldCubes(
  kernel: Kernel,
  cubes: FieldCube[],
  to: Pick<Comparer, 'bulk'>,
  working: () => void,
): void {
  const samples = cubes.reduce((sum, { cube }) => sum + sampleCount(cube), 0);
  const share = samples <= MAX_COUNTED_SAMPLES ? 1 : MATERIAL_SAMPLES / samples;
  for (const { cube, isAdded } of cubes) {
    estimateField(kernel, cube, share, isAdded, to);
    working();
  }
}

/**
 * Reports to `to` what differs between two trees. `changed` holds every changed sample. Given a `tile`, it reports only
 * what lies there, and leaves the field cubes to the caller, since their total decides how they are counted.
 */
export function compareGround(
  kernel: Kernel,
  trees: readonly [before: Octree, after: Octree],
  changed: readonly SampleBox[],
  to: Comparer,
  working: () => void,
  tile?: Cube,
): FieldCube[] {
  const [before, after] = trees.map((root) => new OctreeReader(root));
  const fieldCubes: FieldCube[] = [];
  const visit = (was: Octree, is: Octree, among: SampleBox[], x: number, y: number, z: number, side: number): void => {
    const boxes = among.filter((box) => overlaps(box, x, y, z, side));
    if (boxes.length === 0 || (tile && !meetsCube(x, y, z, side, tile))) return;
    const around = boxes.reduce(enclosing);
    const cube = cubeBox(x, y, z, side);
    const sideOf = (node: Octree): Side =>
      isBranch(node) || node?.mixtures ? 0 : groundSide(node ?? UNTOUCHED_BLOCK, cube, false, kernel);
    const sideAfter = tile && side > tile[3] ? 0 : sideOf(is);
    const sideBefore = sideAfter && sideOf(was);
    if (sideBefore !== 0 && sideBefore === sideAfter) return;
    const isAdded = sideAfter < 0;
    const { materials } = ((isAdded ? is : was) ?? UNTOUCHED_BLOCK) as Block;
    if (sideBefore !== 0 && materials === NO_MATERIAL) fieldCubes.push({ cube, isAdded });
    else if (sideBefore !== 0 && typeof materials === 'number')
      to.bulk(materials, side * side * side * FULL_CUBE, isAdded);
    else if (side === BLOCK_SIDE) {
      compareSamples(kernel, before, after, intersection(cube, around), to);
      working();
    } else {
      const half = side / 2;
      for (let i = 0; i < 8; i++) {
        const childX = x + (i & 1) * half;
        const childY = y + ((i >> 1) & 1) * half;
        const childZ = z + (i >> 2) * half;
        if (!overlaps(around, childX, childY, childZ, half)) continue;
        visit(childOf(was, i), childOf(is, i), boxes, childX, childY, childZ, half);
      }
    }
  };
  const boxes = changed.map((box) => grown(box, 1));
  visit(before.root, after.root, boxes, ROOT_MIN, ROOT_MIN, ROOT_MIN, ROOT_SIDE);
  if (!tile) countFieldCubes(kernel, fieldCubes, to, working);
  return fieldCubes;
}
