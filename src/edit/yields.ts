// Measures what an edit removed and added. The volume is a function of the samples alone, so no sequence of edits
// gains or loses material: digs that overlap add up to their union.
import { clamp } from '../core/geometry.js';
import type { Kernel, Side } from '../kernels/kernel.js';
import { BAND, BLOCK_SIDE, DISTANCE_SCALE, UNTOUCHED, UNTOUCHED_BLOCK } from '../storage/block.js';
import {
  childOf,
  cubeBox,
  enclosing,
  forEachBlock,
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
import { FieldDistances, packEdited } from './distances.js';
import type { Yields } from './types.js';

/** The slopes of a plane's distance square to a sum of 1, and those at a box's edge to 2. */
const CREASE = 1.8;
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
  readonly totals = new Float64Array(256);
  /** After `filling`: the solid sample whose material fills the cube. */
  readonly source = [0, 0, 0];
  signs = new Int32Array(0);
  private points: number[] = [];
  private volumes: number[] = [];

  constructor(readonly root: Octree) {
    this.reader = new OctreeReader(root);
  }

  private distance(x: number, y: number, z: number, field: FieldDistances | null): number {
    const stored = this.reader.distance(x, y, z);
    return (stored === UNTOUCHED ? packEdited(field ? field.at(x, y, z) : BAND) : stored) / DISTANCE_SCALE;
  }

  /** How much of the cube around a sample is solid, where the surface passes between it and a neighbour. */
  filling(x: number, y: number, z: number, field: FieldDistances | null): number {
    const own = this.distance(x, y, z, field);
    let laplacian = 0;
    let slopes = 0;
    let ownShare = 1;
    let nearest = Infinity;
    for (let axis = 0; axis < 3; axis++) {
      let extent = 0;
      for (let step = -1; step <= 1; step += 2) {
        const toX = axis === 0 ? x + step : x;
        const toY = axis === 1 ? y + step : y;
        const toZ = axis === 2 ? z + step : z;
        const next = this.distance(toX, toY, toZ, field);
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

  setSource(x: number, y: number, z: number): void {
    this.source[0] = x;
    this.source[1] = y;
    this.source[2] = z;
  }

  count(volume: number): void {
    this.points.push(this.source[0], this.source[1], this.source[2]);
    this.volumes.push(volume);
  }

  settle(kernel: Kernel): void {
    const materials = kernel.materialsAt(this.root, this.points);
    for (let i = 0; i < materials.length; i++) this.totals[materials[i]] += this.volumes[i];
    [this.points, this.volumes] = [[], []];
  }
}

/** The volume of a model's blocks. */
export function voxelsIn(blocks: Octree): number {
  const state = new State(blocks);
  let voxels = 0;
  forEachBlock(
    blocks,
    () => true,
    ({ distances }, x, y, z, side) => {
      if (typeof distances === 'number') voxels += distances < 0 && distances !== UNTOUCHED ? side * side * side : 0;
      else {
        for (let i = 0; i < distances.length; i++) {
          if (Math.abs(distances[i]) > DISTANCE_SCALE) voxels += Number(distances[i] < 0 && distances[i] !== UNTOUCHED);
          else voxels += state.filling(x + (i & 15), y + ((i >> 4) & 15), z + (i >> 8), null);
        }
      }
    },
  );
  return voxels;
}

/** A bit for each sample of a row that has a neighbour on the other side of the surface. */
function besideSurface(signs: Int32Array, row: number, rowsPerLayer: number): number {
  const own = signs[row];
  const across = (own ^ signs[row - 1]) | (own ^ signs[row + 1]);
  const along = (own ^ signs[row - rowsPerLayer]) | (own ^ signs[row + rowsPerLayer]);
  return (own ^ (own << 1)) | (own ^ (own >> 1)) | across | along;
}

function measureSamples(kernel: Kernel, before: State, after: State, box: SampleBox): void {
  if (sampleCount(box) > MAX_BOX_SAMPLES) {
    const middle = (box.minZ + box.maxZ) >> 1;
    measureSamples(kernel, before, after, { ...box, maxZ: middle });
    measureSamples(kernel, before, after, { ...box, minZ: middle + 1 });
    return;
  }
  const padded = grown(box, 1);
  const width = padded.maxX - padded.minX + 1;
  for (const state of [before, after]) {
    kernel.findSigns(state.root, padded);
    state.signs = new Int32Array(width * (padded.maxZ - padded.minZ + 1)).map((_, row) => kernel.signRow(row));
  }
  const field = new FieldDistances(kernel, padded);
  const inner = (2 << (box.maxY - box.minY + 1)) - 2;
  for (let z = box.minZ; z <= box.maxZ; z++) {
    for (let x = box.minX; x <= box.maxX; x++) {
      const row = (z - padded.minZ) * width + x - padded.minX;
      const [wasBeside, isBeside] = [besideSurface(before.signs, row, width), besideSurface(after.signs, row, width)];
      for (let bits = (wasBeside | isBeside | (before.signs[row] ^ after.signs[row])) & inner; bits; bits &= bits - 1) {
        const bit = bits & -bits;
        const y = padded.minY + 31 - Math.clz32(bit);
        before.setSource(x, y, z);
        after.setSource(x, y, z);
        const was = wasBeside & bit ? before.filling(x, y, z, field) : Math.sign(before.signs[row] & bit);
        const is = isBeside & bit ? after.filling(x, y, z, field) : Math.sign(after.signs[row] & bit);
        if (was === is) continue;
        (is < was ? before : after).count(Math.abs(is - was));
      }
    }
  }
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
      state.setSource(minX + (place % side), y, minZ + Math.floor(place / side));
      state.count(area / count);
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
  const [before, after] = trees.map((root) => new State(root));
  const wholeCubes: { solid: State; cube: SampleBox }[] = [];
  const visit = (was: Octree, is: Octree, among: SampleBox[], x: number, y: number, z: number, side: number): void => {
    const boxes = among.filter((box) => overlaps(box, x, y, z, side));
    if (boxes.length === 0) return;
    const cube = cubeBox(x, y, z, side);
    const sideOf = (node: Octree): Side =>
      isBranch(node) ? 0 : groundSide(node ?? UNTOUCHED_BLOCK, cube, false, kernel);
    const sideAfter = sideOf(is);
    const sideBefore = sideAfter && sideOf(was);
    if (sideBefore !== 0) {
      if (sideBefore !== sideAfter) wholeCubes.push({ solid: sideBefore < 0 ? before : after, cube });
    } else if (side === BLOCK_SIDE) {
      measureSamples(kernel, before, after, intersection(cube, boxes.reduce(enclosing)));
      working();
    } else {
      const half = side / 2;
      for (let i = 0; i < 8; i++) {
        const [childX, childY, childZ] = [x + (i & 1) * half, y + ((i >> 1) & 1) * half, z + (i >> 2) * half];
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
