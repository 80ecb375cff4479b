// A hash tree over the edit octree. Nodes never change, so each is hashed once, and a checksum costs what has changed.
import { Hash } from '../../base/hash.js';
import { slicer } from '../../base/threads/platform.js';
import { type Block, isUniform, makeBlock, NO_COLOR } from '../../volume/block.js';
import { isBranch, leaf, type Octree } from '../../volume/octree.js';

const UNTOUCHED_HASH = new Int32Array(2);
const hashes = new WeakMap<NonNullable<Octree>, Int32Array>();
/** The hashes of cubes whose samples are all the same. */
const uniform = new WeakSet<Int32Array>([UNTOUCHED_HASH]);

const knownHash = (node: Octree): Int32Array | undefined => (node === null ? UNTOUCHED_HASH : hashes.get(node));

/** Mixtures are left out, since they depend on the order of the edits, and the checksum must not. */
function hashOfBlock({ distances, materials, colors }: Block): Int32Array {
  const samples = makeBlock(distances, materials, colors);
  if (!leaf(samples)) return UNTOUCHED_HASH;
  const hash = new Hash();
  for (const channel of [distances, materials, colors ?? NO_COLOR]) hash.addChannel(channel);
  const words = hash.finishWords();
  if (isUniform(samples)) uniform.add(words);
  return words;
}

/** A branch that only its mixtures keep from being one uniform block has that block's hash. */
function hashOfBranch(children: readonly Int32Array[]): Int32Array {
  const [first] = children;
  if (uniform.has(first) && children.every((words) => words[0] === first[0] && words[1] === first[1])) return first;
  return children.reduce((hash, words) => hash.addIntegers(words), new Hash()).finishWords();
}

async function hashOf(node: NonNullable<Octree>, pause: () => Promise<void> | undefined): Promise<Int32Array> {
  const children: Int32Array[] = [];
  for (const child of isBranch(node) ? node : []) {
    children.push(knownHash(child) ?? (await hashOf(child as NonNullable<Octree>, pause)));
  }
  const words = isBranch(node) ? hashOfBranch(children) : hashOfBlock(node);
  hashes.set(node, words);
  await pause();
  return words;
}

/** `terrain` is the hash of the world's description. */
export async function checksumOf(terrain: Int32Array, edits: Octree): Promise<string> {
  const blocks = knownHash(edits) ?? (await hashOf(edits as NonNullable<Octree>, slicer()));
  return new Hash().addIntegers(terrain).addIntegers(blocks).finish();
}
