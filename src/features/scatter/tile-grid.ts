// Tracks which of a layer's tiles lie around the eye, and which of those have yet to be loaded.

import { MAX_COORDINATE } from '../../base/limits.js';
import type { Vec3 } from '../../base/maths/vector.js';
import { BLOCK_SIDE } from '../../volume/block.js';
import type { LayerSpec } from './layer-spec.js';
import { OVERHANG } from './tile.js';

/** In tiles: how far beyond the layer's distance tiles are loaded, so that they are ready in time. */
const LOOKAHEAD = 0.1;
const UNKNOWN = 2 ** 31 - 1;

/** The squared gap between two tiles that are so many apart. */
const gap = (x: number, y: number, z: number): number =>
  Math.max(Math.abs(x) - 1, 0) ** 2 + Math.max(Math.abs(y) - 1, 0) ** 2 + Math.max(Math.abs(z) - 1, 0) ** 2;

/**
 * The offsets of the tiles within reach of any point of the eye's tile. They are listed column by column, nearest
 * first, because the kernels cache a column's 2D noise.
 */
function offsetsWithin(reach: number, radius: number): Int8Array {
  const shells: number[][] = [];
  for (let x = -radius; x <= radius; x++) {
    for (let z = -radius; z <= radius; z++) {
      const shell = x * x + z * z;
      shells[shell] ??= [];
      for (let y = -radius; y <= radius; y++) if (gap(x, y, z) < reach * reach) shells[shell].push(x, y, z);
    }
  }
  return Int8Array.from(shells.flat());
}

export class TileGrid {
  private readonly reach: number;
  private readonly offsets: Int8Array;
  /** A grid that wraps around. Each cell has the coordinates of the tile that was last loaded there. */
  private readonly loaded: Int32Array;
  /** For each cell, 1 while a job has been asked for its tile. */
  private readonly asked: Uint8Array;
  private readonly side: number;
  /** Tiles beyond these are outside the world or the layer's heights. */
  private readonly farthest: number;
  private readonly lowest: number;
  private readonly highest: number;
  /** The eye's tile. */
  private x = UNKNOWN;
  private y = 0;
  private z = 0;
  /** Every wanted tile before this index of `offsets` is loaded. */
  private cursor = 0;

  constructor(private readonly spec: LayerSpec) {
    this.reach = spec.distance / spec.tileSize + LOOKAHEAD;
    const radius = Math.ceil(this.reach);
    this.offsets = offsetsWithin(this.reach, radius);
    this.side = 2 * radius + 1;
    this.loaded = new Int32Array(3 * this.side ** 3).fill(UNKNOWN);
    this.asked = new Uint8Array(this.side ** 3);
    this.farthest = MAX_COORDINATE / (BLOCK_SIDE << spec.rule.lod);
    const [low, high] = spec.rule.center ? [-Infinity, Infinity] : spec.rule.height;
    this.lowest = Math.max(-this.farthest, low / spec.tileSize - 1 - OVERHANG);
    this.highest = Math.min(this.farthest, high / spec.tileSize + OVERHANG);
  }

  get isComplete(): boolean {
    return this.cursor === this.offsets.length;
  }

  follow(eye: Vec3): void {
    const { tileSize } = this.spec;
    const x = Math.floor(eye.x / tileSize);
    const y = Math.floor(eye.y / tileSize);
    const z = Math.floor(eye.z / tileSize);
    if (x === this.x && y === this.y && z === this.z) return;
    this.x = x;
    this.y = y;
    this.z = z;
    this.cursor = 0;
  }

  /**
   * Whether a tile should stay loaded. The range is a tile wider than for loading, so that the rim is not reloaded
   * often.
   */
  keeps(x: number, y: number, z: number): boolean {
    return gap(x - this.x, y - this.y, z - this.z) < (this.reach + 1) ** 2;
  }

  /**
   * Writes the nearest missing tiles that have not been asked for to `tiles`, scanning at most `maxScanned` others. Returns
   * how many numbers it wrote.
   */
  list(tiles: Int32Array, maxScanned: number): number {
    const { offsets, farthest, lowest, highest } = this;
    let end = this.cursor + 3 * maxScanned;
    let listed = 0;
    for (let at = this.cursor; at < Math.min(end, offsets.length) && listed < tiles.length; at += 3) {
      const x = this.x + offsets[at];
      const y = this.y + offsets[at + 1];
      const z = this.z + offsets[at + 2];
      if (y < lowest || y > highest || Math.max(Math.abs(x), Math.abs(z)) > farthest || this.has(x, y, z)) {
        if (at === this.cursor) this.cursor += 3;
      } else if (this.asked[this.cellOf(x, y, z) / 3]) end += 3;
      else {
        tiles[listed++] = x;
        tiles[listed++] = y;
        tiles[listed++] = z;
      }
    }
    return listed;
  }

  setAsked(tiles: Int32Array, isAsked: boolean): void {
    for (let i = 0; i < tiles.length; i += 3)
      this.asked[this.cellOf(tiles[i], tiles[i + 1], tiles[i + 2]) / 3] = Number(isAsked);
  }

  /** Marks a tile as loaded, in place of whichever tile was in its cell. */
  add(x: number, y: number, z: number): void {
    const cell = this.cellOf(x, y, z);
    // The eye may have moved since the tile was asked for, so the forgotten one may be wanted.
    const { loaded } = this;
    if (gap(loaded[cell] - this.x, loaded[cell + 1] - this.y, loaded[cell + 2] - this.z) < this.reach ** 2)
      this.cursor = 0;
    loaded[cell] = x;
    loaded[cell + 1] = y;
    loaded[cell + 2] = z;
  }

  forget(x: number, y: number, z: number): void {
    if (this.has(x, y, z)) this.loaded[this.cellOf(x, y, z)] = UNKNOWN;
  }

  cellOf(x: number, y: number, z: number): number {
    const { side } = this;
    // Far from zero, so that the remainders are positive.
    const shift = side << 21;
    return 3 * (((y + shift) % side) + side * (((x + shift) % side) + side * ((z + shift) % side)));
  }

  private has(x: number, y: number, z: number): boolean {
    const cell = this.cellOf(x, y, z);
    return this.loaded[cell] === x && this.loaded[cell + 1] === y && this.loaded[cell + 2] === z;
  }
}
