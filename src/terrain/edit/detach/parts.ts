// Finds the connected parts of a set of samples, a block at a time, and only as far as it is asked to.
import { BLOCK_SIDE } from '../../../volume/block.js';
import { enclosing, type SampleBox } from '../../../volume/sample-box.js';
import { ALL, BLOCK_ROWS, blockKey, measure, NONE, type Rows, type RowsAt, takeJoined } from './rows.js';

/** Samples that are joined within one block. */
export interface BlockPart {
  /** The block's lowest sample. */
  readonly x: number;
  readonly y: number;
  readonly z: number;
  readonly rows: Rows;
  /** The faces of the block that these samples touch. */
  readonly faces: readonly BlockFace[];
  part: Part;
}

/** A face of a block, as the step to the block beyond it. */
type BlockFace = readonly [x: number, y: number, z: number];

/** Block parts that are known to be joined. The part is complete once it has no exits. */
export interface Part {
  readonly blockParts: BlockPart[];
  /** Faces still to be crossed, the last first. */
  readonly exits: [BlockPart, BlockFace][];
  count: number;
  box: SampleBox;
}

/** The six faces. Down is last, so it is tried first: that is where the ground usually is. */
const FACES: readonly BlockFace[] = [
  [0, BLOCK_SIDE, 0],
  [-BLOCK_SIDE, 0, 0],
  [BLOCK_SIDE, 0, 0],
  [0, 0, -BLOCK_SIDE],
  [0, 0, BLOCK_SIDE],
  [0, -BLOCK_SIDE, 0],
];

const across = new Int32Array(BLOCK_ROWS);

/** The samples of the next block that a block part touches. Good until the next call. */
export function pastFace({ rows }: BlockPart, [x, y, z]: BlockFace): Rows {
  if (y !== 0) {
    for (let row = 0; row < BLOCK_ROWS; row++) across[row] = y > 0 ? rows[row] >> 15 : (rows[row] & 1) << 15;
    return across;
  }
  across.fill(0);
  const [along, far] = x === 0 ? [1, BLOCK_ROWS - BLOCK_SIDE] : [BLOCK_SIDE, BLOCK_SIDE - 1];
  const [from, to] = x + z > 0 ? [far, 0] : [0, far];
  for (let i = 0; i < BLOCK_SIDE; i++) across[to + i * along] = rows[from + i * along];
  return across;
}

/** The samples of some block parts, by `blockKey`. */
export function rowsByBlock(blockParts: readonly BlockPart[]): Map<number, Rows> {
  const byBlock = new Map<number, Rows>();
  for (const { x, y, z, rows } of blockParts) {
    const key = blockKey(x, y, z);
    byBlock.set(key, byBlock.get(key)?.map((bits, row) => bits | rows[row]) ?? rows);
  }
  return byBlock;
}

export class Parts {
  /** The parts that have not been joined to another. */
  readonly all = new Set<Part>();
  /** For each block, its block parts so far, and the samples that are in none. */
  private readonly blocks = new Map<number, { blockParts: BlockPart[]; left: Rows }>();

  /** Each part is explored away from `start` first, which soonest shows a large one to be large. */
  constructor(
    private readonly rowsAt: RowsAt,
    private readonly start: SampleBox,
    private readonly onJoin?: (kept: Part, gone: Part) => void,
  ) {}

  /** The block parts that hold any of these samples of a block. A new one starts as a part of its own. */
  touch(x: number, y: number, z: number, samples: Rows): BlockPart[] {
    let block = this.blocks.get(blockKey(x, y, z));
    if (!block) {
      const rows = this.rowsAt(x, y, z);
      if (rows === NONE) return [];
      block =
        rows === ALL ? { blockParts: [this.add(x, y, z, ALL)], left: NONE } : { blockParts: [], left: rows.slice() };
      this.blocks.set(blockKey(x, y, z), block);
    }
    const { blockParts, left } = block;
    if (left === NONE) return blockParts;
    for (let row = 0; row < BLOCK_ROWS; row++) {
      while (left[row] & samples[row]) {
        blockParts.push(this.add(x, y, z, takeJoined(left, BLOCK_SIDE, row, left[row] & samples[row])));
      }
    }
    return blockParts.filter(({ rows }) => rows.some((bits, row) => bits & samples[row]));
  }

  /** Crosses one of a part's exits. */
  advance({ exits }: Part): void {
    this.cross(...(exits.pop() as [BlockPart, BlockFace]));
  }

  /** Joins what can be joined without looking at another block. */
  joinTouched(): void {
    for (const { blockParts } of this.blocks.values()) {
      for (const blockPart of blockParts) {
        for (const face of blockPart.faces) {
          if (this.blocks.has(blockKey(blockPart.x + face[0], blockPart.y + face[1], blockPart.z + face[2])))
            this.cross(blockPart, face);
        }
      }
    }
  }

  /** Explores every part to its end. */
  finish(working: () => void): Part[] {
    // A set's iterator also meets what is added meanwhile.
    for (const { blockParts } of this.all) {
      const [first] = blockParts;
      for (; first.part.exits.length > 0; working()) this.advance(first.part);
    }
    return [...this.all];
  }

  private cross(blockPart: BlockPart, face: BlockFace): void {
    const touched = this.touch(
      blockPart.x + face[0],
      blockPart.y + face[1],
      blockPart.z + face[2],
      pastFace(blockPart, face),
    );
    for (const { part } of touched) if (part !== blockPart.part) this.join(blockPart.part, part);
  }

  private join(a: Part, b: Part): void {
    const [kept, gone] = a.blockParts.length < b.blockParts.length ? [b, a] : [a, b];
    for (const blockPart of gone.blockParts) {
      blockPart.part = kept;
      kept.blockParts.push(blockPart);
    }
    for (const exit of gone.exits) kept.exits.push(exit);
    kept.count += gone.count;
    kept.box = enclosing(kept.box, gone.box);
    this.all.delete(gone);
    this.onJoin?.(kept, gone);
  }

  private add(x: number, y: number, z: number, rows: Rows): BlockPart {
    const { count, box } = measure(rows, x, y, z);
    const gaps = [y + 15 - box.maxY, box.minX - x, x + 15 - box.maxX, box.minZ - z, z + 15 - box.maxZ, box.minY - y];
    const { minX, minY, minZ } = this.start;
    const remoteness = (face: BlockFace): number =>
      Math.max(Math.abs(x + face[0] - minX), Math.abs(y + face[1] - minY), Math.abs(z + face[2] - minZ));
    const faces = FACES.filter((_, i) => gaps[i] === 0).sort((a, b) => remoteness(a) - remoteness(b));
    const part: Part = { blockParts: [], exits: [], count, box };
    const blockPart = { x, y, z, rows, faces, part };
    part.blockParts.push(blockPart);
    for (const face of faces) part.exits.push([blockPart, face]);
    this.all.add(part);
    return blockPart;
  }
}
