// A MagicaVoxel file as a model that keeps its cells, one unit each.
import { KarstError } from '../../../base/error.js';
import { vec3 } from '../../../base/maths/vector.js';
import { type Steps, stage } from '../../../base/threads/steps.js';
import { BLOCK_SIDE, HAS_COLOR } from '../../../volume/block.js';
import { contentId } from '../../../volume/model/hash.js';
import type { ModelData } from '../../../volume/model/model.js';
import type { ModelFile } from '../shared/model-file.js';
import { CELL_RANGE, Cells, cellsToBlocks } from './cells.js';
import { parseVox } from './parse.js';
import { type PlacedShape, placeShapes, UNMOVED, Z_UP_TO_Y_UP } from './scene.js';

const MAX_VOXELS = 64_000_000;
/** A filled block takes 24 kB, and each block around it up to 8 kB. */
const MAX_BLOCKS = 10_000;
const MAX_SIDE = CELL_RANGE - 4 * BLOCK_SIDE;
const VOXELS_PER_STEP = 65_536;

type Visitor = (x: number, y: number, z: number, index: number) => void;

function* forEachVoxel(placements: readonly PlacedShape[], visit: Visitor): Steps<void> {
  for (const [done, { shape, transform }] of placements.entries()) {
    const { voxels } = shape;
    const { axes, signs, shift } = transform;
    const cell = (at: number, i: number): number => Math.floor(signs[i] * (voxels[at + axes[i]] + 0.5) + shift[i]);
    for (let at = 0; at < voxels.length; at += 4) {
      if (at % (4 * VOXELS_PER_STEP) === 0) yield (done + at / voxels.length) / placements.length;
      if (voxels[at + 3] !== 0) visit(cell(at, 0), cell(at, 1), cell(at, 2), voxels[at + 3]);
    }
  }
}

export function* readVox({ bytes, name, up = 'z', warn }: ModelFile): Steps<ModelData> {
  const tooLarge = (what: string): KarstError => new KarstError('limit', `${name} ${what}, which is the limit.`);
  const file = parseVox(bytes, name);
  const placements = placeShapes(file, up === 'z' ? Z_UP_TO_Y_UP : UNMOVED, name);
  if (file.nodes.size === 0 && file.shapes.length > 1) warn('it is an animation, so only its first frame is used');
  if (placements.reduce((sum, { shape }) => sum + shape.voxels.length / 4, 0) > MAX_VOXELS) {
    throw tooLarge(`places more than ${MAX_VOXELS} voxels`);
  }

  const [min, max] = [Infinity, -Infinity].map((start) => vec3(start, start, start));
  const widen: Visitor = (x, y, z) => {
    min.x = Math.min(min.x, x);
    min.y = Math.min(min.y, y);
    min.z = Math.min(min.z, z);
    max.x = Math.max(max.x, x + 1);
    max.y = Math.max(max.y, y + 1);
    max.z = Math.max(max.z, z + 1);
  };
  yield* stage(0, 0.1, forEachVoxel(placements, widen));
  if (min.x > max.x) throw new KarstError('invalid-file', `${name} has no voxels, or all of them are hidden.`);
  if (Math.max(max.x - min.x, max.y - min.y, max.z - min.z) > MAX_SIDE)
    throw tooLarge(`spans more than ${MAX_SIDE} cells`);

  const first = vec3(min.x - 2 * BLOCK_SIDE, min.y - 2 * BLOCK_SIDE, min.z - 2 * BLOCK_SIDE);
  const cells = new Cells();
  const fill: Visitor = (x, y, z, index) => {
    cells.set(x - first.x, y - first.y, z - first.z, index);
    if (cells.blocks.size > MAX_BLOCKS) throw tooLarge(`fills more than ${MAX_BLOCKS} blocks of 16³ cells`);
  };
  yield* stage(0.1, 0.3, forEachVoxel(placements, fill));
  const colors = file.palette.map((color) => HAS_COLOR | color);
  const blocks = yield* stage(0.3, 1, cellsToBlocks(cells, colors));
  const origin = vec3(first.x + 0.5, first.y + 0.5, first.z + 0.5);
  const content = { bounds: { min, max }, voxelSize: 1, volume: cells.filled, origin, blocks, cubic: true };
  return { id: contentId(content), ...content };
}
