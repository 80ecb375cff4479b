// Which of a layer's tiles lie around the eye, and which of those have yet to be sown.
import type { Vector3 } from 'three';
import { MAX_COORDINATE } from '../../../base/limits.js';
import { BLOCK_SIDE } from '../../../volume/block.js';
import type { Plan } from './plan.js';
import { OVERHANG } from './tile.js';

/** In tiles: sown this far beyond the distance, to be ready in time. */
const LOOKAHEAD = 0.1;
const UNKNOWN = 2 ** 31 - 1;

/** The squared gap between two tiles that are so many apart. */
const gap = (x: number, y: number, z: number): number =>
  Math.max(Math.abs(x) - 1, 0) ** 2 + Math.max(Math.abs(y) - 1, 0) ** 2 + Math.max(Math.abs(z) - 1, 0) ** 2;

/**
 * The offsets of the tiles within reach of any point of one. The nearest column comes first, and whole, since the
 * kernels keep a column's 2D noise.
 */
function ballOf(reach: number, radius: number): Int8Array {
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

export class Survey {
  private readonly reach: number;
  private readonly ball: Int8Array;
  /** A grid that wraps around. Each cell has the coordinates of the tile that was last sown there. */
  private readonly sown: Int32Array;
  private readonly side: number;
  /** Tiles beyond these are outside the world or the layer's heights. */
  private readonly farthest: number;
  private readonly lowest: number;
  private readonly highest: number;
  /** The eye's tile. */
  private x = UNKNOWN;
  private y = 0;
  private z = 0;
  /** All of the ball before this is sown. */
  private cursor = 0;

  constructor(private readonly plan: Plan) {
    this.reach = plan.distance / plan.tileSize + LOOKAHEAD;
    const radius = Math.ceil(this.reach);
    this.ball = ballOf(this.reach, radius);
    this.side = 2 * radius + 1;
    this.sown = new Int32Array(3 * this.side ** 3).fill(UNKNOWN);
    this.farthest = MAX_COORDINATE / (BLOCK_SIDE << plan.rule.lod);
    const [low, high] = plan.rule.center ? [-Infinity, Infinity] : plan.rule.height;
    this.lowest = Math.max(-this.farthest, low / plan.tileSize - 1 - OVERHANG);
    this.highest = Math.min(this.farthest, high / plan.tileSize + OVERHANG);
  }

  get isComplete(): boolean {
    return this.cursor === this.ball.length;
  }

  follow(eye: Vector3): void {
    const { tileSize } = this.plan;
    const x = Math.floor(eye.x / tileSize);
    const y = Math.floor(eye.y / tileSize);
    const z = Math.floor(eye.z / tileSize);
    if (x === this.x && y === this.y && z === this.z) return;
    this.x = x;
    this.y = y;
    this.z = z;
    this.cursor = 0;
  }

  /** A little more than is sown, so that the edge of the ball is not sown again at each step. */
  keeps(x: number, y: number, z: number): boolean {
    return gap(x - this.x, y - this.y, z - this.z) < (this.reach + 1) ** 2;
  }

  /** Lists the nearest tiles that are wanted, having looked at no more than `effort`. Returns the count of numbers. */
  list(tiles: Int32Array, effort: number): number {
    const { ball, farthest, lowest, highest } = this;
    const end = Math.min(ball.length, this.cursor + 3 * effort);
    let listed = 0;
    for (let at = this.cursor; at < end && listed < tiles.length; at += 3) {
      const x = this.x + ball[at];
      const y = this.y + ball[at + 1];
      const z = this.z + ball[at + 2];
      if (y >= lowest && y <= highest && Math.max(Math.abs(x), Math.abs(z)) <= farthest && !this.has(x, y, z)) {
        tiles[listed++] = x;
        tiles[listed++] = y;
        tiles[listed++] = z;
      } else if (listed === 0) this.cursor = at + 3;
    }
    return listed;
  }

  /** Notes that a tile is sown. Whatever was in its cell is forgotten. */
  add(x: number, y: number, z: number): void {
    const cell = this.cellOf(x, y, z);
    // The eye may have moved since the tile was asked for, so the forgotten one may be wanted.
    const { sown } = this;
    if (gap(sown[cell] - this.x, sown[cell + 1] - this.y, sown[cell + 2] - this.z) < this.reach ** 2) this.cursor = 0;
    sown[cell] = x;
    sown[cell + 1] = y;
    sown[cell + 2] = z;
  }

  forget(x: number, y: number, z: number): void {
    if (this.has(x, y, z)) this.sown[this.cellOf(x, y, z)] = UNKNOWN;
  }

  cellOf(x: number, y: number, z: number): number {
    const { side } = this;
    // Far from zero, so that the remainders are positive.
    const shift = side << 21;
    return 3 * (((y + shift) % side) + side * (((x + shift) % side) + side * ((z + shift) % side)));
  }

  private has(x: number, y: number, z: number): boolean {
    const cell = this.cellOf(x, y, z);
    return this.sown[cell] === x && this.sown[cell + 1] === y && this.sown[cell + 2] === z;
  }
}
