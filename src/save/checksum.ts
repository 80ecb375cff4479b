// A hash tree over the edit octree. Nodes never change, so each is hashed once, and a checksum costs what has changed.
import { Hash } from '../core/hash.js';
import { NO_COLOR } from '../storage/block.js';
import { isBranch, type Octree } from '../storage/octree.js';
import { slicer } from '../workers/platform.js';

const UNTOUCHED_HASH = new Int32Array(2);
const hashes = new WeakMap<NonNullable<Octree>, Int32Array>();

const knownHash = (node: Octree): Int32Array | undefined => (node === null ? UNTOUCHED_HASH : hashes.get(node));

async function hashOf(node: NonNullable<Octree>, pause: () => Promise<void> | undefined): Promise<Int32Array> {
  const hash = new Hash();
  if (isBranch(node))
    for (const child of node) hash.addIntegers(knownHash(child) ?? (await hashOf(child as NonNullable<Octree>, pause)));
  else for (const channel of [node.distances, node.materials, node.colors ?? NO_COLOR]) hash.addChannel(channel);
  const words = hash.finishWords();
  hashes.set(node, words);
  await pause();
  return words;
}

/** `terrain` is the hash of the world's description. */
export async function checksumOf(terrain: Int32Array, edits: Octree): Promise<string> {
  const blocks = knownHash(edits) ?? (await hashOf(edits as NonNullable<Octree>, slicer()));
  return new Hash().addIntegers(terrain).addIntegers(blocks).finish();
}
