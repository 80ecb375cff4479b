// Allocates the arrays that a model's blocks are read back into.
import { BLOCK_SAMPLES } from '../../volume/block.js';

const BLOCK_WORDS = BLOCK_SAMPLES / 2;
/** Blocks share buffers, since an allocation costs more than filling it. Larger ones would come as fresh pages. */
const BLOCKS_PER_BUFFER = 8;
const PAGE_WORDS = 1024;

/** Memory for a model's blocks. Getting it costs more than copying to it, so that is done while the GPU is at work. */
export class BlockAllocator {
  private readonly buffers: Uint32Array[] = [];

  get size(): number {
    return this.buffers.length * BLOCKS_PER_BUFFER;
  }

  prepare(count: number): void {
    for (let made = 0; made < count; made += BLOCKS_PER_BUFFER) {
      const words = new Uint32Array(BLOCKS_PER_BUFFER * BLOCK_WORDS);
      // The system hands a page over only when it is first written to.
      for (let at = 0; at < words.length; at += PAGE_WORDS) words[at] = 1;
      this.buffers.push(words);
    }
  }

  /** Takes blocks that lie end to end. */
  copy(packed: Uint32Array): Int16Array[] {
    const blocks: Int16Array[] = [];
    for (let first = 0; first < packed.length; first += BLOCKS_PER_BUFFER * BLOCK_WORDS) {
      const source = packed.subarray(first, first + BLOCKS_PER_BUFFER * BLOCK_WORDS);
      const words = this.buffers.pop() ?? new Uint32Array(source.length);
      words.set(source);
      const { buffer } = words;
      for (let at = 0; at < source.length; at += BLOCK_WORDS)
        blocks.push(new Int16Array(buffer, at * 4, BLOCK_SAMPLES));
    }
    return blocks;
  }
}
