// Joins lumps into fragments that are worth a body each.
import { type BlockPart, type Part, pastFace } from '../../../../terrain/edit/detach/parts.js';
import { BLOCK_ROWS, blockKey, dilated, NONE, type Rows } from '../../../../terrain/edit/detach/rows.js';
import { BLOCK_SIDE, materialIn, sampleIndex } from '../../../../volume/block.js';
import { type Brick, type Bricks, forEachSample } from '../solid-blocks.js';
import type { Lump } from './cell-parts.js';

/** In samples: a smaller lump joins a neighbour. */
const SLIVER = 12;

/** Connected. */
export interface Fragment {
  readonly lumps: Lump[];
  count: number;
}

function countShared(a: Rows, b: Rows, mask: Rows | undefined): number {
  let count = 0;
  for (let row = 0; row < BLOCK_ROWS; row++) {
    for (let bits = a[row] & b[row] & (mask ? mask[row] : -1); bits; bits &= bits - 1) count++;
  }
  return count;
}

function samplesOf({ block, rows }: Brick, materials: readonly boolean[]): Rows {
  if (typeof block.materials === 'number') return materials[block.materials] ? rows : NONE;
  const found = new Int32Array(BLOCK_ROWS);
  forEachSample(rows, (x, y, z, row) => {
    if (materials[materialIn(block, sampleIndex(x, y, z))]) found[row] |= 1 << y;
  });
  return found.some(Boolean) ? found : NONE;
}

class Joinery {
  readonly fragments = new Set<Fragment>();
  private readonly owners = new Map<Part, Fragment>();
  /** By `blockKey`. */
  private readonly patches = new Map<number, BlockPart[]>();

  constructor(lumps: readonly Lump[]) {
    for (const lump of lumps) {
      const fragment = { lumps: [lump], count: lump.part.count };
      this.fragments.add(fragment);
      this.owners.set(lump.part, fragment);
      for (const patch of lump.part.blockParts) {
        const key = blockKey(patch.x, patch.y, patch.z);
        this.patches.set(key, [...(this.patches.get(key) ?? []), patch]);
      }
    }
  }

  /** Joins the fragments that meet in these samples, which go by `blockKey`. */
  bond(samples: ReadonlyMap<number, Rows>): void {
    for (const [key, mask] of samples) {
      for (const patch of mask === NONE ? [] : (this.patches.get(key) ?? [])) {
        const contacts = new Map<Fragment, number>();
        this.addContacts({ ...patch, rows: patch.rows.map((bits, row) => bits & mask[row]) }, contacts, samples);
        for (const other of contacts.keys()) this.absorb(this.ownerOf(patch), other);
      }
    }
  }

  /** With the one that it shares the most with. False if it touches none. */
  joinNeighbour(fragment: Fragment): boolean {
    const contacts = new Map<Fragment, number>();
    for (const { part } of fragment.lumps) for (const patch of part.blockParts) this.addContacts(patch, contacts);
    if (contacts.size === 0) return false;
    this.absorb([...contacts].reduce((best, contact) => (contact[1] > best[1] ? contact : best))[0], fragment);
    return true;
  }

  private ownerOf({ part }: BlockPart): Fragment {
    return this.owners.get(part) as Fragment;
  }

  /** Counts the samples of other fragments that lie beside the patch. */
  private addContacts(patch: BlockPart, contacts: Map<Fragment, number>, masks?: ReadonlyMap<number, Rows>): void {
    const meet = (key: number, beside: Rows): void => {
      for (const other of this.patches.get(key) ?? []) {
        const owner = this.ownerOf(other);
        const count = owner === this.ownerOf(patch) ? 0 : countShared(beside, other.rows, masks?.get(key));
        if (count > 0) contacts.set(owner, count + (contacts.get(owner) ?? 0));
      }
    };
    const { x, y, z } = patch;
    meet(blockKey(x, y, z), dilated(patch.rows, BLOCK_SIDE));
    for (const face of patch.faces) meet(blockKey(x + face[0], y + face[1], z + face[2]), pastFace(patch, face));
  }

  private absorb(into: Fragment, gone: Fragment): void {
    for (const lump of gone.lumps) {
      into.lumps.push(lump);
      this.owners.set(lump.part, into);
    }
    into.count += gone.count;
    this.fragments.delete(gone);
  }
}

/**
 * Largest first. There are more than `maxCount` only if they touch no other: crumbs, or separate solids. No crack passes
 * through an `unbreakable` material.
 */
export function fragmentsOf(
  bricks: Bricks,
  lumps: readonly Lump[],
  maxCount: number,
  unbreakable: readonly boolean[],
): Fragment[] {
  const joinery = new Joinery(lumps);
  const { fragments } = joinery;
  if (unbreakable.includes(true)) {
    joinery.bond(new Map([...bricks].map(([key, brick]) => [key, samplesOf(brick, unbreakable)])));
  }
  const alone = new Set<Fragment>();
  for (;;) {
    let [smallest, counted] = [null as Fragment | null, 0];
    for (const fragment of fragments) {
      if (fragment.count >= SLIVER) counted++;
      if (fragment.count < (smallest?.count ?? Infinity) && !alone.has(fragment)) smallest = fragment;
    }
    if (!smallest || (smallest.count >= SLIVER && counted <= maxCount)) break;
    if (!joinery.joinNeighbour(smallest)) alone.add(smallest);
  }
  return [...fragments].sort((a, b) => b.count - a.count);
}
