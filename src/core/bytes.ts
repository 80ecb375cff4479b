// Reading and writing binary formats. Numbers are little-endian.

export class ByteReader {
  private readonly view: DataView;
  private offset = 0;

  /** `ended` makes the error to throw on reading past the end. */
  constructor(
    private readonly source: Uint8Array,
    private readonly ended: () => Error,
  ) {
    this.view = new DataView(source.buffer, source.byteOffset, source.byteLength);
  }

  get remaining(): number {
    return this.source.length - this.offset;
  }

  /** A view, not a copy. */
  bytes(count: number): Uint8Array {
    return this.source.subarray(this.skip(count), this.offset);
  }

  text(byteCount: number): string {
    return new TextDecoder().decode(this.bytes(byteCount));
  }

  uint8(): number {
    return this.source[this.skip(1)];
  }

  int32(): number {
    return this.view.getInt32(this.skip(4), true);
  }

  float64(): number {
    return this.view.getFloat64(this.skip(8), true);
  }

  private skip(count: number): number {
    if (!(count >= 0 && count <= this.remaining)) throw this.ended();
    this.offset += count;
    return this.offset - count;
  }
}

export class ByteWriter {
  private readonly parts: Uint8Array[] = [];

  /** Kept, not copied, until `finish`. */
  bytes(bytes: Uint8Array): void {
    this.parts.push(bytes);
  }

  uint8(value: number): void {
    this.parts.push(Uint8Array.of(value));
  }

  int32(value: number): void {
    this.reserve(4).setInt32(0, value, true);
  }

  float64(value: number): void {
    this.reserve(8).setFloat64(0, value, true);
  }

  finish(): Uint8Array<ArrayBuffer> {
    const whole = new Uint8Array(this.parts.reduce((sum, part) => sum + part.length, 0));
    let offset = 0;
    for (const part of this.parts) {
      whole.set(part, offset);
      offset += part.length;
    }
    return whole;
  }

  private reserve(count: number): DataView {
    const part = new Uint8Array(count);
    this.parts.push(part);
    return new DataView(part.buffer);
  }
}
