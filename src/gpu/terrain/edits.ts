// The edit octree on the GPU. Its nodes travel with each batch; the blocks' arrays, which never change, stay in a pool.
import { type Block, NO_COLOR, UNTOUCHED } from '../../volume/block.js';
import { childrenOf, isBranch, type Octree } from '../../volume/octree.js';
import type { Buffers } from '../buffers.js';
import { IN_POOL } from './layout.js';

type PooledChannel = Exclude<Block['distances' | 'materials' | 'colors'], number | undefined>;

const LEAST_BYTES = 4 * 2 ** 20;
/** An emptied pool has room for this many batches like the one that filled it, as far as the device allows. */
const HEADROOM = 4;

function channelsOf(node: Octree, found = new Set<PooledChannel>()): Set<PooledChannel> {
  if (isBranch(node)) for (const child of childrenOf(node)) channelsOf(child, found);
  else if (node)
    for (const each of [node.distances, node.materials, node.colors]) if (typeof each === 'object') found.add(each);
  return found;
}

const bytesIn = (channels: Iterable<PooledChannel>): number =>
  [...channels].reduce((sum, each) => sum + each.byteLength, 0);

export class BlockPool {
  private places = new WeakMap<PooledChannel, number>();
  private end = 0;

  constructor(private readonly buffers: Buffers) {
    buffers.reserve('blocks', 0, LEAST_BYTES);
  }

  /** Uploads the arrays of `edits` that the pool lacks. Returns false if they cannot all be held at once. */
  hold(edits: Octree): boolean {
    const { buffers } = this;
    const all = channelsOf(edits);
    let missing: Iterable<PooledChannel> = [...all].filter((channel) => !this.places.has(channel));
    if (this.end + bytesIn(missing) > buffers.reserve('blocks').size) {
      const bytes = bytesIn(all);
      if (bytes > buffers.largest) return false;
      // The queue keeps its order, so batches under way still read what they were given.
      buffers.reserve('blocks', bytes, HEADROOM * bytes);
      [this.places, this.end, missing] = [new WeakMap(), 0, all];
    }
    for (const channel of missing) {
      buffers.write('blocks', channel, this.end);
      this.places.set(channel, this.end / 4);
      this.end += channel.byteLength;
    }
    return true;
  }

  /**
   * Appends the nodes of a tree that is held, and returns the reference to its root: 0 for null, else twice the place
   * of a branch's eight references, or 1 more than twice that of a block's three channels. `first` is where `words`
   * start.
   */
  writeNodes(node: Octree, words: number[], first: number): number {
    if (node === null) return 0;
    const word = (channel: PooledChannel | number, zero: number): number =>
      typeof channel === 'number' ? channel - zero : IN_POOL + (this.places.get(channel) as number);
    const own = isBranch(node)
      ? childrenOf(node).map((child) => this.writeNodes(child, words, first))
      : [word(node.distances, UNTOUCHED), word(node.materials, -1), word(node.colors ?? NO_COLOR, 0)];
    return 2 * (first + words.push(...own) - own.length) + Number(!isBranch(node));
  }
}
