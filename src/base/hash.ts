// A quick content hash, for model ids and world checksums.
/** A 64-bit hash that tells contents apart. It is not cryptographic: a match can be forged. */
export class Hash {
  private readonly lanes = Int32Array.of(0x243f6a88, 0x13198a2e);

  addIntegers(values: Int32Array): this {
    let a = this.lanes[0];
    let b = this.lanes[1];
    for (let i = 0; i < values.length; i++) {
      a = Math.imul(a ^ values[i], 0x9e3779b1);
      b = Math.imul(b + ((a << 15) | (a >>> 17)), 0x85ebca6b);
      a = (a + (b ^ (b >>> 13))) | 0;
    }
    this.lanes[0] = a;
    this.lanes[1] = b;
    return this;
  }

  addFloats(values: number[]): this {
    const bits = new DataView(new ArrayBuffer(8));
    for (const value of values) {
      bits.setFloat64(0, value);
      this.addIntegers(Int32Array.of(bits.getInt32(0), bits.getInt32(4)));
    }
    return this;
  }

  /** Whole words hash twice as quickly as distances one by one. Every platform with WebAssembly is little-endian. */
  addChannel(channel: Int16Array | Uint8Array | Uint32Array | Float32Array | number): this {
    if (typeof channel === 'number') return this.addIntegers(Int32Array.of(channel));
    const aligned = channel.byteOffset % 4 === 0 ? channel : channel.slice();
    return this.addIntegers(new Int32Array(aligned.buffer, aligned.byteOffset, aligned.byteLength / 4));
  }

  /** Ends the hash. Call either this or `finish`, and only once. */
  finishWords(): Int32Array {
    return this.addIntegers(new Int32Array(3)).lanes;
  }

  finish(): string {
    return Array.from(this.finishWords(), (lane) => (lane >>> 0).toString(16).padStart(8, '0')).join('');
  }
}
