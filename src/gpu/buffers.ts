// Values of GPUBufferUsage and GPUMapMode, which are not globals in Node unless the caller makes them so.
const MAP_READ = 1;
const COPY_SRC = 4;
const COPY_DST = 8;
const UNIFORM = 64;
const STORAGE = 128;

const USAGES: Record<string, number> = { uniforms: UNIFORM | COPY_DST, readback: MAP_READ | COPY_DST };
const SIZE_STEP = 256;
/** A buffer that has filled up is given this many times what was missed, as that count may itself be short. */
const GROWTH = 1.5;

/** A device's buffers, by name. They only grow, so that later jobs allocate nothing. Growing loses the content. */
export class Buffers {
  private readonly named = new Map<string, GPUBuffer>();
  private readonly largest: number;

  constructor(private readonly device: GPUDevice) {
    const { maxStorageBufferBindingSize, maxBufferSize } = device.limits;
    this.largest = Math.floor(Math.min(maxStorageBufferBindingSize, maxBufferSize) / SIZE_STEP) * SIZE_STEP;
  }

  /** Makes room for `bytes`, and for `wanted` as far as the device's limits allow. */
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
      usage: USAGES[name] ?? STORAGE | COPY_SRC | COPY_DST,
    });
    this.named.set(name, buffer);
    return buffer;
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
    const readback = this.reserve('readback', bytes);
    encoder.copyBufferToBuffer(this.reserve(name), 0, readback, 0, bytes);
    this.device.queue.submit([encoder.finish()]);
    await readback.mapAsync(MAP_READ, 0, bytes);
    try {
      return take(new Uint32Array(readback.getMappedRange(0, bytes)));
    } finally {
      // Mapped memory counts towards the next garbage collection.
      readback.unmap();
    }
  }

  release(): void {
    for (const buffer of this.named.values()) buffer.destroy();
    this.named.clear();
  }
}
