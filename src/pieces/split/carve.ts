// The samples of one fragment. Its signs come from the lumps, and its distances from the planes of their cells.
import { norm, type Vec3 } from '../../core/geometry.js';
import { packEdited } from '../../edit/distances.js';
import { DUG } from '../../edit/support/lift.js';
import { blockKey, forEachCorner } from '../../edit/support/rows.js';
import { orAir } from '../../model/samples.js';
import {
  BAND,
  BLOCK_SIDE,
  type Block,
  BlockWriter,
  colorIn,
  DISTANCE_SCALE,
  distanceIn,
  materialIn,
  NO_MATERIAL,
  SATURATED,
} from '../../storage/block.js';
import {
  blockAt,
  cubeBox,
  enclosing,
  grown,
  intersection,
  type Octree,
  overlaps,
  type SampleBox,
  withBlock,
} from '../../storage/octree.js';
import { type Brick, type Bricks, boxOfRows, FULL_ROW, lowestBit, ROWS } from '../bricks.js';
import type { Fragment } from './fragments.js';
import { squaredDistance } from './lumps.js';

/** A model, and the sites that it is divided among. */
export interface Divided {
  readonly root: Octree;
  readonly bricks: Bricks;
  readonly sites: readonly Vec3[];
}

const AIR: Block = { distances: SATURATED, materials: NO_MATERIAL };
const PADDED = BLOCK_SIDE + 2 * BAND;
const LAYER = PADDED * PADDED;
/** In voxels: how near to the surface a sample may be, so that its sign holds. */
const LEAST = 1 / 64;

/** Rows of bits for a block and BAND samples around it. Layer n has the samples within n steps of a set one. */
class Vicinity {
  readonly bits = new Int32Array((BAND + 1) * LAYER);
  private readonly widened = new Int32Array(LAYER);

  /** `rows` are those of the block so many samples away. Their bits in `except` are left out. */
  add(rows: Uint16Array, except: Uint16Array | undefined, dx: number, dy: number, dz: number): void {
    const [firstY, endY] = [Math.max(-BAND - dy, 0), Math.min(BLOCK_SIDE + BAND - dy, BLOCK_SIDE)];
    for (let z = Math.max(-BAND - dz, 0); z < Math.min(BLOCK_SIDE + BAND - dz, BLOCK_SIDE); z++) {
      for (let y = firstY; y < endY; y++) {
        const row = y + BLOCK_SIDE * z;
        const set = except ? rows[row] & ~except[row] : rows[row];
        this.bits[y + dy + BAND + PADDED * (z + dz + BAND)] |= dx < 0 ? set >> (-dx - BAND) : set << (dx + BAND);
      }
    }
  }

  /** Each step spoils one more of the outer samples, and none of the block's own. */
  spread(): void {
    const { bits, widened } = this;
    for (let from = 0; from < BAND * LAYER; from += LAYER) {
      for (let i = 1; i < LAYER - 1; i++) {
        const set = bits[from + i - 1] | bits[from + i] | bits[from + i + 1];
        widened[i] = set | (set << 1) | (set >>> 1);
      }
      for (let i = PADDED; i < LAYER - PADDED; i++) {
        bits[from + LAYER + i] = widened[i - PADDED] | widened[i] | widened[i + PADDED];
      }
    }
  }

  /** To the nearest set sample, or BAND + 1. */
  steps(row: number, x: number): number {
    let steps = 0;
    while (steps <= BAND && ((this.bits[steps * LAYER + row] >> (x + BAND)) & 1) === 0) steps++;
    return steps;
  }
}

const [own, foreign] = [new Vicinity(), new Vicinity()];

/** Where a lump reaches, and the planes of its cell that pass near: a normal and an offset each. */
interface Cell {
  readonly box: SampleBox;
  readonly planes: number[];
}

function cellIn(box: SampleBox, site: number, sites: readonly Vec3[]): Cell {
  const [x, y, z] = [(box.minX + box.maxX) / 2, (box.minY + box.maxY) / 2, (box.minZ + box.maxZ) / 2];
  const planes: number[] = [];
  const from = sites[site];
  for (const to of sites) {
    if (to === from) continue;
    const apart = norm(to.x - from.x, to.y - from.y, to.z - from.z);
    const [nx, ny, nz] = [(to.x - from.x) / apart, (to.y - from.y) / apart, (to.z - from.z) / apart];
    const height = (squaredDistance(from, x, y, z) - squaredDistance(to, x, y, z)) / (2 * apart);
    const reach = Math.abs(nx) * (box.maxX - x) + Math.abs(ny) * (box.maxY - y) + Math.abs(nz) * (box.maxZ - z);
    if (height + reach > -BAND) planes.push(nx, ny, nz, nx * x + ny * y + nz * z - height);
  }
  return { box, planes };
}

function distanceToCells(cells: readonly Cell[], x: number, y: number, z: number): number {
  let nearest = BAND;
  for (const { box, planes } of cells) {
    if (!overlaps(box, x, y, z, 1)) continue;
    let distance = -BAND;
    for (let i = 0; i < planes.length && distance < nearest; i += 4) {
      const height = planes[i] * x + planes[i + 1] * y + planes[i + 2] * z - planes[i + 3];
      if (height > distance) distance = height;
    }
    if (distance < nearest) nearest = distance;
  }
  return nearest;
}

/** A sample that is n steps from the other side is at least n - 1 from the surface, which overrules the planes. */
function carveBlock(source: Block, cells: readonly Cell[], minX: number, minY: number, minZ: number): Block {
  const writer = new BlockWriter(AIR);
  for (let row = 0; row < ROWS; row++) {
    const padded = (row & 15) + BAND + PADDED * ((row >> 4) + BAND);
    for (let left = (own.bits[BAND * LAYER + padded] >> BAND) & FULL_ROW; left; left &= left - 1) {
      const x = lowestBit(left);
      const index = row * BLOCK_SIDE + x;
      const stored = orAir(distanceIn(source, index));
      const toOwn = own.steps(padded, x);
      const toForeign = foreign.steps(padded, x);
      let cut = toForeign > BAND ? -BAND : distanceToCells(cells, minX + x, minY + (row & 15), minZ + (row >> 4));
      if (toOwn === 0) cut = Math.min(cut, 1 - toForeign, -LEAST);
      // No plane parts it from another lump of the same cell.
      else if (toForeign === 0) cut = Math.max(cut, cut < 0 ? 0.5 : LEAST);
      const isCut = cut * DISTANCE_SCALE > stored;
      const distance = isCut ? packEdited(cut) : stored;
      writer.setDistance(index, toOwn > 1 ? Math.max(distance, (toOwn - 1) * DISTANCE_SCALE) : distance);
      if (toOwn > 1) continue;
      writer.setMaterial(index, toOwn > 0 && isCut ? DUG : materialIn(source, index));
      if (toOwn === 0) writer.setColor(index, colorIn(source, index));
    }
  }
  return writer.finish();
}

function rowsOf({ lumps }: Fragment): Map<Brick, Uint16Array> {
  const all = new Map<Brick, Uint16Array>();
  for (const lump of lumps) {
    for (const [brick, rows] of lump.rows) {
      const others = all.get(brick);
      all.set(brick, others ? others.map((bits, row) => bits | rows[row]) : rows);
    }
  }
  return all;
}

export function carve({ root, bricks, sites }: Divided, fragment: Fragment, working: () => void): Octree {
  const owned = rowsOf(fragment);
  const places = new Map<number, readonly [number, number, number]>();
  const reaches = fragment.lumps.map(({ rows, site }) => {
    const boxes = [...rows].map(([{ x, y, z }, bits]) => grown(boxOfRows(bits, x, y, z), BAND));
    for (const box of boxes) forEachCorner(box, (...place) => places.set(blockKey(...place), place));
    return { site, box: boxes.reduce(enclosing) };
  });
  let tree: Octree = null;
  for (const [x, y, z] of places.values()) {
    working();
    const cube = cubeBox(x, y, z, BLOCK_SIDE);
    const around: Brick[] = [];
    forEachCorner(grown(cube, BAND), (...place) => {
      const brick = bricks.get(blockKey(...place));
      if (brick && overlaps(grown(brick.box, BAND), x, y, z, BLOCK_SIDE)) around.push(brick);
    });
    let block = blockAt(root, x, y, z);
    if (around.some((brick) => owned.get(brick) !== brick.rows)) {
      for (const { bits } of [own, foreign]) bits.fill(0, 0, LAYER);
      for (const brick of around) {
        const rows = owned.get(brick);
        if (rows) own.add(rows, undefined, brick.x - x, brick.y - y, brick.z - z);
        if (rows !== brick.rows) foreign.add(brick.rows, rows, brick.x - x, brick.y - y, brick.z - z);
      }
      own.spread();
      foreign.spread();
      const near = reaches.filter(({ box }) => overlaps(box, x, y, z, BLOCK_SIDE));
      const cells = near.map(({ box, site }) => cellIn(intersection(box, cube), site, sites));
      block = carveBlock(block, cells, x, y, z);
    }
    if (block.distances !== SATURATED) tree = withBlock(tree, x, y, z, block);
  }
  return tree;
}
