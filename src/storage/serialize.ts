// An octree as bytes, depth first. docs/props.md describes the layout, which stored data depends on.
import type { ByteReader, ByteWriter } from '../core/bytes.js';
import {
  BLOCK_SAMPLES,
  BLOCK_SIDE,
  type Block,
  HAS_COLOR,
  isUniform,
  makeBlock,
  NO_COLOR,
  NO_MATERIAL,
  SATURATED,
  UNTOUCHED,
} from './block.js';
import { branch, isBranch, leaf, type Octree, ROOT_SIDE } from './octree.js';

const EMPTY = 0;
const BRANCH = 1;
/** Plus 1, 2 and 4 where the distances, materials and colours are arrays. */
const BLOCK = 8;
const MATERIAL_BYTES = BLOCK_SAMPLES + BLOCK_SAMPLES / 8;

/** Each value less the one before, split into planes of bytes from the lowest up. Both help it to deflate. */
function toPlanes(values: Int16Array | Uint32Array): Uint8Array {
  const width = values.BYTES_PER_ELEMENT;
  const planes = new Uint8Array(BLOCK_SAMPLES * width);
  for (let i = 0, last = 0; i < BLOCK_SAMPLES; last = values[i++]) {
    for (let byte = 0; byte < width; byte++) planes[byte * BLOCK_SAMPLES + i] = (values[i] - last) >> (8 * byte);
  }
  return planes;
}

function fromPlanes<Values extends Int16Array | Uint32Array>(reader: ByteReader, values: Values): Values {
  const width = values.BYTES_PER_ELEMENT;
  const planes = reader.bytes(BLOCK_SAMPLES * width);
  for (let i = 0, last = 0; i < BLOCK_SAMPLES; last = values[i++]) {
    let step = 0;
    for (let byte = 0; byte < width; byte++) step |= planes[byte * BLOCK_SAMPLES + i] << (8 * byte);
    values[i] = last + step;
  }
  return values;
}

export function writeOctree(writer: ByteWriter, node: Octree): void {
  if (node === null) writer.uint8(EMPTY);
  else if (isBranch(node)) {
    writer.uint8(BRANCH);
    for (const child of node) writeOctree(writer, child);
  } else {
    const channels = [node.distances, node.materials, node.colors ?? NO_COLOR];
    writer.uint8(channels.reduce<number>((tag, channel, i) => tag + (typeof channel === 'number' ? 0 : 1 << i), BLOCK));
    for (const channel of channels) {
      if (typeof channel === 'number') writer.int32(channel);
      else writer.bytes(channel === node.materials ? (channel as Uint8Array) : toPlanes(channel as Int16Array));
    }
  }
}

const all = (channel: (ArrayLike<number> & Iterable<number>) | number, test: (value: number) => boolean): boolean => {
  if (typeof channel === 'number') return test(channel);
  for (let i = 0; i < channel.length; i++) if (!test(channel[i])) return false;
  return true;
};

const isInRange = ({ distances, materials, colors = NO_COLOR }: Block): boolean =>
  all(distances, (distance) => distance === UNTOUCHED || Math.abs(distance) <= SATURATED) &&
  all(materials, (material) => material >= NO_MATERIAL && material <= 255) &&
  all(colors, (color) => color === NO_COLOR || (color & ~0xffffff) === HAS_COLOR);

/** `malformed` makes the error for bytes that are no octree. */
export function readOctree(reader: ByteReader, malformed: () => Error, side = ROOT_SIDE): Octree {
  const tag = reader.uint8();
  if (tag === EMPTY) return null;
  if (tag === BRANCH && side > BLOCK_SIDE) {
    return branch(Array.from({ length: 8 }, () => readOctree(reader, malformed, side / 2)));
  }
  if ((tag & ~7) !== BLOCK) throw malformed();
  const block = makeBlock(
    tag & 1 ? fromPlanes(reader, new Int16Array(BLOCK_SAMPLES)) : reader.int32(),
    tag & 2 ? new Uint8Array(reader.bytes(MATERIAL_BYTES)) : reader.int32(),
    tag & 4 ? fromPlanes(reader, new Uint32Array(BLOCK_SAMPLES)) : reader.int32(),
  );
  if (!isInRange(block) || (side > BLOCK_SIDE && !isUniform(block))) throw malformed();
  return leaf(block);
}
