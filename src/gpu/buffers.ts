// Named GPU buffers that grow on demand, and reading them back.
import { largestBuffer } from './device.js';

// Values of GPUBufferUsage and GPUMapMode, which are not globals in Node unless the caller makes them so.
const MAP_READ = 1;
const COPY_SRC = 4;
const COPY_DST = 8;
const UNIFORM = 64;
const STORAGE = 128;
const INDIRECT = 256;

const USAGES: Record<string, number> = {
  uniforms: UNIFORM | COPY_DST,
  readback: MAP_READ | COPY_DST,
  indirect: INDIRECT | STORAGE | COPY_SRC | COPY_DST,
};
const SIZE_STEP = 256;
/** A buffer that has filled up is given this many times what was missed, as that count may itself be short. */
const GROWTH = 1.5;
/** `trim` spares buffers up to this size, and those of which this share was used. */
const KEPT = { bytes: 8 * 2 ** 20, share: 1 / 4 };

export const powerOfTwo = (least: number): number => 2 ** Math.ceil(Math.log2(least));

/** The size of a hash table that leaves a third of it free, or more. */
export const tableSlots = (entries: number): number => powerOfTwo(1.5 * entries);

/** A device's buffers, by name. They grow and stay, so that later jobs allocate nothing. Growing loses the content. */
export class Buffers {
  /** In bytes. */
  readonly largest: number;
  private readonly named = new Map<string, GPUBuffer>();
  /** The readback buffers that are in use. Reads that overlap take one each. */
  private readonly reading = new Set<string>();
  /** The most that `grow` was asked for since the last `trim`. */
  private readonly peaks = new Map<string, number>();

  constructor(private readonly device: GPUDevice) {
    this.largest = Math.floor(largestBuffer(device) / SIZE_STEP) * SIZE_STEP;
  }

  /** Makes room in a buffer for `bytes`, and for `wanted` as far as the device's limits allow. */
  reserve(name: string, bytes = 0, wanted = bytes): GPUBuffer {
    if (bytes > this.largest) {
      throw new RangeError(`The job needs ${bytes} bytes of ${name}, past the device's limit of ${this.largest}.`);
    }
    const size = Math.min(Math.ceil(Math.max(bytes, wanted, 1) / SIZE_STEP) * SIZE_STEP, this.largest);
    const present = this.named.get(name);
    if (present && present.size >= size) return present;
    present?.destroy();
    const buffer = this.device.createBuffer({
      label: name,
      size,
      usage: USAGES[name.split(' ')[0]] ?? STORAGE | COPY_SRC | COPY_DST,
    });
    this.named.set(name, buffer);
    return buffer;
  }

  /** Like `reserve`, but with room to spare, for a size that creeps up. */
  grow(name: string, bytes: number): GPUBuffer {
    this.peaks.set(name, Math.max(this.peaks.get(name) ?? 0, bytes));
    const present = this.named.get(name);
    return present && present.size >= bytes ? present : this.reserve(name, bytes, bytes * GROWTH);
  }

  /** Frees what `grow` made, if it is far larger than was needed since the last call. */
  trim(): void {
    for (const [name, peak] of this.peaks) {
      const buffer = this.named.get(name);
      if (!buffer || this.reading.has(name)) continue;
      this.peaks.set(name, 0);
      if (buffer.size <= KEPT.bytes || peak >= KEPT.share * buffer.size) continue;
      buffer.destroy();
      this.named.delete(name);
    }
  }

  /** Whether kernels that had `bytes` to write found the buffer too small. If so it is now large enough, and empty. */
  overflowed(name: string, bytes: number): boolean {
    if (bytes <= this.reserve(name).size) return false;
    this.reserve(name, bytes, bytes * GROWTH);
    return true;
  }

  write(name: string, data: ArrayBufferView, byteOffset = 0): void {
    const buffer = this.reserve(name, byteOffset + data.byteLength);
    if (data.byteLength === 0) return;
    this.device.queue.writeBuffer(buffer, byteOffset, data.buffer as ArrayBuffer, data.byteOffset, data.byteLength);
  }

  /** Ends and submits `encoder`, and lends `take` the start of a buffer as it is then. */
  async read<Taken>(
    encoder: GPUCommandEncoder,
    name: string,
    bytes: number,
    take: (words: Uint32Array) => Taken,
  ): Promise<Taken> {
    let spare = 0;
    while (this.reading.has(`readback ${spare}`)) spare++;
    const readback = this.grow(`readback ${spare}`, bytes);
    encoder.copyBufferToBuffer(this.reserve(name), 0, readback, 0, bytes);
    this.device.queue.submit([encoder.finish()]);
    this.reading.add(`readback ${spare}`);
    try {
      await readback.mapAsync(MAP_READ, 0, bytes);
      return take(new Uint32Array(readback.getMappedRange(0, bytes)));
    } finally {
      // Mapped memory counts towards the next garbage collection.
      readback.unmap();
      this.reading.delete(`readback ${spare}`);
    }
  }

  release(): void {
    for (const buffer of this.named.values()) buffer.destroy();
    this.named.clear();
  }
}
