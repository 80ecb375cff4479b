// Measures what an edit removed and added. The volume is a function of the samples alone, so no sequence of edits
// gains or loses material: digs that overlap add up to their union.
import type { Kernel, Side } from '../kernels/kernel.js';
import { BLOCK_SIDE, UNTOUCHED, UNTOUCHED_BLOCK } from '../storage/block.js';
import {
  boxOfBits,
  childOf,
  cubeBox,
  enclosing,
  grown,
  intersection,
  isBranch,
  type Octree,
  OctreeReader,
  overlaps,
  ROOT_MIN,
  ROOT_SIDE,
  type SampleBox,
  sampleCount,
} from '../storage/octree.js';
import { groundSide } from './apply.js';
import { FieldDistances } from './distances.js';
import { Filling } from './filling.js';
import type { Yields } from './types.js';

/** With its margins, a larger box is more than the kernel evaluates at once. */
const MAX_BOX_SAMPLES = 15 ** 3;
/** Past this many samples in wholly dug or built cubes, the share of each material is estimated from this many. */
const MATERIAL_SAMPLES = 2 ** 21;
/** In cubic voxels: less is rounding. */
export const LEAST_YIELD = 1e-6;

export const noYields = (): Yields => ({ removed: {}, added: {}, detached: [], reattached: [] });

/** Of taking an edit back. */
export const opposite = ({ removed, added, detached, reattached }: Yields): Yields => ({
  removed: added,
  added: removed,
  detached: reattached,
  reattached: detached,
});

export const totalOf = (volumes: Record<number, number>): number =>
  Object.values(volumes).reduce((sum, volume) => sum + volume, 0);

export function addYields(sum: Yields, more: Yields): Yields {
  for (const way of ['removed', 'added'] as const) {
    for (const [material, volume] of Object.entries(more[way]))
      sum[way][+material] = (sum[way][+material] ?? 0) + volume;
  }
  for (const way of ['detached', 'reattached'] as const) for (const piece of more[way]) sum[way].push(piece);
  return sum;
}

/** The ground before or after, and the volumes that are to be counted in its materials. */
class State {
  readonly reader: OctreeReader;
  readonly totals: number[] = [];
  private points: number[] = [];
  private volumes: number[] = [];

  constructor(
    readonly root: Octree,
    readonly filling: Filling,
    /** Rows of bits along y, as the kernel gives them. */
    readonly signs: Int32Array,
  ) {
    this.reader = new OctreeReader(root);
  }

  count(source: readonly number[], volume: number): void {
    this.points.push(source[0], source[1], source[2]);
    this.volumes.push(volume);
  }

  settle(kernel: Kernel): void {
    const { totals, volumes } = this;
    if (volumes.length === 0) return;
    const materials = kernel.materialsAt(this.root, this.points);
    for (let i = 0; i < materials.length; i++) totals[materials[i]] = (totals[materials[i]] ?? 0) + volumes[i];
    [this.points, this.volumes] = [[], []];
  }
}

const newRows = (): Int32Array => new Int32Array((BLOCK_SIDE + 2) ** 2);
const scratch = [0, 1].map(() => [new Filling(), newRows()] as const);
const [changedRows, measuredRows] = [newRows(), newRows()];

/** A bit for each sample of a row that has a neighbour whose bit differs. */
function besideEdge(rows: Int32Array, row: number, rowsPerLayer: number): number {
  const own = rows[row];
  const across = (own ^ rows[row - 1]) | (own ^ rows[row + 1]);
  const along = (own ^ rows[row - rowsPerLayer]) | (own ^ rows[row + rowsPerLayer]);
  return (own ^ (own << 1)) | (own ^ (own >> 1)) | across | along;
}

/** Fills both states' signs, and `changedRows`. */
function readRows(kernel: Kernel, before: State, after: State, box: SampleBox): void {
  kernel.findSigns(null, box);
  before.filling.read(before.reader, box);
  after.filling.read(after.reader, box);
  const [olds, news] = [before.filling.distances, after.filling.distances];
  const height = box.maxY - box.minY + 1;
  for (let row = 0, index = 0, end = sampleCount(box); index < end; row++) {
    let was = kernel.signRow(row);
    let is = was;
    let changed = 0;
    for (let bit = 1; bit >> height === 0; bit <<= 1, index++) {
      const old = olds[index];
      const now = news[index];
      if (old !== UNTOUCHED) was = (was & ~bit) | ((old >> 31) & bit);
      if (now !== UNTOUCHED) is = (is & ~bit) | ((now >> 31) & bit);
      if (old !== now) changed |= bit;
    }
    before.signs[row] = was;
    after.signs[row] = is;
    changedRows[row] = changed;
  }
}

/** Fills `measuredRows` with the samples whose filling may differ, and returns a box around them if there are any. */
function findMeasured(before: State, after: State, box: SampleBox): SampleBox | null {
  const width = box.maxX - box.minX + 3;
  const inner = (2 << (box.maxY - box.minY + 1)) - 2;
  let [xs, ys, zs] = [0, 0, 0];
  for (let k = 1; k <= box.maxZ - box.minZ + 1; k++) {
    for (let i = 1; i < width - 1; i++) {
      const row = k * width + i;
      const beside = besideEdge(before.signs, row, width) | besideEdge(after.signs, row, width);
      const nearChange = changedRows[row] | besideEdge(changedRows, row, width);
      const bits = ((beside & nearChange) | (before.signs[row] ^ after.signs[row])) & inner;
      measuredRows[row] = bits;
      if (bits === 0) continue;
      xs |= 1 << i;
      ys |= bits;
      zs |= 1 << k;
    }
  }
  return ys === 0 ? null : boxOfBits(box.minX - 1, box.minY - 1, box.minZ - 1, xs, ys, zs);
}

function measureSamples(kernel: Kernel, before: State, after: State, box: SampleBox): void {
  if (sampleCount(box) > MAX_BOX_SAMPLES) {
    const middle = (box.minZ + box.maxZ) >> 1;
    measureSamples(kernel, before, after, { ...box, maxZ: middle });
    measureSamples(kernel, before, after, { ...box, minZ: middle + 1 });
    return;
  }
  const padded = grown(box, 1);
  readRows(kernel, before, after, padded);
  const measured = findMeasured(before, after, box);
  if (!measured) return;
  before.filling.field = after.filling.field = new FieldDistances(kernel, grown(measured, 1));
  const width = padded.maxX - padded.minX + 1;
  for (let z = measured.minZ; z <= measured.maxZ; z++) {
    for (let x = measured.minX; x <= measured.maxX; x++) {
      const row = (z - padded.minZ) * width + x - padded.minX;
      const wasBeside = besideEdge(before.signs, row, width);
      const isBeside = besideEdge(after.signs, row, width);
      for (let bits = measuredRows[row]; bits; bits &= bits - 1) {
        const bit = bits & -bits;
        const y = padded.minY + 31 - Math.clz32(bit);
        before.filling.setSource(x, y, z);
        after.filling.setSource(x, y, z);
        const was = wasBeside & bit ? before.filling.at(x, y, z) : Math.sign(before.signs[row] & bit);
        const is = isBeside & bit ? after.filling.at(x, y, z) : Math.sign(after.signs[row] & bit);
        const fuller = is < was ? before : after;
        if (was !== is) fuller.count(fuller.filling.source, Math.abs(is - was));
      }
    }
  }
  // Or the scratch would keep the kernel's memory after its world has gone.
  before.filling.field = after.filling.field = null;
  before.settle(kernel);
  after.settle(kernel);
}

/** Takes `share` of the samples of each layer, spread by the golden ratio. */
function measureCube(kernel: Kernel, state: State, { minX, minY, minZ, maxX }: SampleBox, share: number): void {
  const side = maxX - minX + 1;
  const area = side * side;
  const count = Math.ceil(area * share);
  const stride = Math.floor(area * 0.618) | 1;
  for (let y = minY, place = 0; y < minY + side; y++) {
    for (let i = 0; i < count; i++) {
      place = (place + stride) % area;
      state.count([minX + (place % side), y, minZ + Math.floor(place / side)], area / count);
    }
    state.settle(kernel);
  }
}

/** `changed` holds every changed sample. The measure is not quite monotonic: a dig can seem to add a little. */
export function measureYields(
  kernel: Kernel,
  trees: readonly [before: Octree, after: Octree],
  changed: readonly SampleBox[],
  working: () => void,
): Yields {
  const [before, after] = trees.map((root, i) => new State(root, ...scratch[i]));
  const wholeCubes: { solid: State; cube: SampleBox }[] = [];
  const visit = (was: Octree, is: Octree, among: SampleBox[], x: number, y: number, z: number, side: number): void => {
    const boxes = among.filter((box) => overlaps(box, x, y, z, side));
    if (boxes.length === 0) return;
    const around = boxes.reduce(enclosing);
    const cube = cubeBox(x, y, z, side);
    const sideOf = (node: Octree): Side =>
      isBranch(node) ? 0 : groundSide(node ?? UNTOUCHED_BLOCK, cube, false, kernel);
    const sideAfter = sideOf(is);
    const sideBefore = sideAfter && sideOf(was);
    if (sideBefore !== 0) {
      if (sideBefore !== sideAfter) wholeCubes.push({ solid: sideBefore < 0 ? before : after, cube });
    } else if (side === BLOCK_SIDE) {
      measureSamples(kernel, before, after, intersection(cube, around));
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
  const share = Math.min(1, MATERIAL_SAMPLES / wholeCubes.reduce((sum, { cube }) => sum + sampleCount(cube), 0));
  for (const { solid, cube } of wholeCubes) {
    measureCube(kernel, solid, cube, share);
    working();
  }
  const { voxelSize } = kernel.image;
  const inCubicMetres = ({ totals }: State): Record<number, number> => {
    const volumes: Record<number, number> = {};
    totals.forEach((voxels, material) => {
      if (voxels > LEAST_YIELD) volumes[material] = voxels * voxelSize * voxelSize * voxelSize;
    });
    return volumes;
  };
  return { ...noYields(), removed: inCubicMetres(before), added: inCubicMetres(after) };
}
