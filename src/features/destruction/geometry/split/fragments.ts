// Joins the parts of Voronoi cells into fragments that are worth a body each.

import { type BlockPart, type Part, pastFace } from '../../../../terrain/edit/detach/parts.js';
import { BLOCK_ROWS, blockKey, dilated, NONE, type Rows } from '../../../../terrain/edit/detach/rows.js';
import { BLOCK_SIDE, materialIn, sampleIndex } from '../../../../volume/block.js';
import { forEachSample, type SolidBlock, type SolidBlocks } from '../solids.js';
import type { CellPart } from './cell-parts.js';

/** In samples: a smaller fragment joins a neighbour. */
const SLIVER = 12;

/** Cell parts that are connected to each other, and the number of their samples. */
export interface Fragment {
  readonly cellParts: CellPart[];
  count: number;
}

function countShared(a: Rows, b: Rows, mask: Rows | undefined): number {
  let count = 0;
  for (let row = 0; row < BLOCK_ROWS; row++) {
    for (let bits = a[row] & b[row] & (mask ? mask[row] : -1); bits; bits &= bits - 1) count++;
  }
  return count;
}

function samplesOf({ block, rows }: SolidBlock, materials: readonly boolean[]): Rows {
  if (typeof block.materials === 'number') return materials[block.materials] ? rows : NONE;
  const found = new Int32Array(BLOCK_ROWS);
  forEachSample(rows, (x, y, z, row) => {
    if (materials[materialIn(block, sampleIndex(x, y, z))]) found[row] |= 1 << y;
  });
  return found.some(Boolean) ? found : NONE;
}

class FragmentJoiner {
  readonly fragments = new Set<Fragment>();
  private readonly owners = new Map<Part, Fragment>();
  /** The parts within each block, by `blockKey`. */
  private readonly blockParts = new Map<number, BlockPart[]>();

  constructor(cellParts: readonly CellPart[]) {
    for (const cellPart of cellParts) {
      const fragment = { cellParts: [cellPart], count: cellPart.part.count };
      this.fragments.add(fragment);
      this.owners.set(cellPart.part, fragment);
      for (const blockPart of cellPart.part.blockParts) {
        const key = blockKey(blockPart.x, blockPart.y, blockPart.z);
        this.blockParts.set(key, [...(this.blockParts.get(key) ?? []), blockPart]);
      }
    }
  }

  /** Joins the fragments that meet within the given samples, which are listed by `blockKey`. */
  bond(samples: ReadonlyMap<number, Rows>): void {
    for (const [key, mask] of samples) {
      for (const blockPart of mask === NONE ? [] : (this.blockParts.get(key) ?? [])) {
        const contacts = new Map<Fragment, number>();
        this.addContacts(
          { ...blockPart, rows: blockPart.rows.map((bits, row) => bits & mask[row]) },
          contacts,
          samples,
        );
        for (const other of contacts.keys()) this.absorb(this.ownerOf(blockPart), other);
      }
    }
  }

  /** Joins a fragment to the neighbour that it touches most. False if it touches none. */
  joinNeighbour(fragment: Fragment): boolean {
    const contacts = new Map<Fragment, number>();
    for (const { part } of fragment.cellParts)
      for (const blockPart of part.blockParts) this.addContacts(blockPart, contacts);
    if (contacts.size === 0) return false;
    this.absorb([...contacts].reduce((best, contact) => (contact[1] > best[1] ? contact : best))[0], fragment);
    return true;
  }

  private ownerOf({ part }: BlockPart): Fragment {
    return this.owners.get(part) as Fragment;
  }

  /** Counts the samples of other fragments that lie beside a block's part. */
  private addContacts(blockPart: BlockPart, contacts: Map<Fragment, number>, masks?: ReadonlyMap<number, Rows>): void {
    const meet = (key: number, beside: Rows): void => {
      for (const other of this.blockParts.get(key) ?? []) {
        const owner = this.ownerOf(other);
        const count = owner === this.ownerOf(blockPart) ? 0 : countShared(beside, other.rows, masks?.get(key));
        if (count > 0) contacts.set(owner, count + (contacts.get(owner) ?? 0));
      }
    };
    const { x, y, z } = blockPart;
    meet(blockKey(x, y, z), dilated(blockPart.rows, BLOCK_SIDE));
    for (const face of blockPart.faces)
      meet(blockKey(x + face[0], y + face[1], z + face[2]), pastFace(blockPart, face));
  }

  private absorb(into: Fragment, gone: Fragment): void {
    for (const cellPart of gone.cellParts) {
      into.cellParts.push(cellPart);
      this.owners.set(cellPart.part, into);
    }
    into.count += gone.count;
    this.fragments.delete(gone);
  }
}

/**
 * The fragments, largest first. There are more than `maxCount` only if they touch no other: crumbs, or separate solids.
 * No crack passes through an `unbreakable` material.
 */
export function fragmentsOf(
  solidBlocks: SolidBlocks,
  cellParts: readonly CellPart[],
  maxCount: number,
  unbreakable: readonly boolean[],
): Fragment[] {
  const joiner = new FragmentJoiner(cellParts);
  const { fragments } = joiner;
  if (unbreakable.includes(true)) {
    joiner.bond(new Map([...solidBlocks].map(([key, solidBlock]) => [key, samplesOf(solidBlock, unbreakable)])));
  }
  const alone = new Set<Fragment>();
  for (;;) {
    let [smallest, counted] = [null as Fragment | null, 0];
    for (const fragment of fragments) {
      if (fragment.count >= SLIVER) counted++;
      if (fragment.count < (smallest?.count ?? Infinity) && !alone.has(fragment)) smallest = fragment;
    }
    if (!smallest || (smallest.count >= SLIVER && counted <= maxCount)) break;
    if (!joiner.joinNeighbour(smallest)) alone.add(smallest);
  }
  return [...fragments].sort((a, b) => b.count - a.count);
}
