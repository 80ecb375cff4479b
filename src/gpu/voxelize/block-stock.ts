import { BLOCK_SAMPLES, SATURATED } from '../../storage/block.js';

/** Blocks share buffers, since an allocation costs more than filling it. Larger ones would come as fresh pages. */
const BLOCKS_PER_BUFFER = 8;

/** Blocks of air to write to. They can be made ahead, while the GPU is at work. */
export class BlockStock {
  private readonly blocks: Int16Array[] = [];

  add(count: number): void {
    for (let made = 0; made < count; made += BLOCKS_PER_BUFFER) {
      const { buffer } = new Int32Array((BLOCKS_PER_BUFFER * BLOCK_SAMPLES) / 2).fill(SATURATED * 0x10001);
      for (let block = 0; block < BLOCKS_PER_BUFFER; block++) {
        this.blocks.push(new Int16Array(buffer, block * BLOCK_SAMPLES * 2, BLOCK_SAMPLES));
      }
    }
  }

  take(): Int16Array {
    if (this.blocks.length === 0) this.add(1);
    return this.blocks.pop() as Int16Array;
  }
}
