// Messages as one stream of bytes, in which each starts with its length, so that frames may cut it anywhere.
import type { ByteReader, ByteWriter } from '../../base/bytes.js';
import { KarstError } from '../../base/error.js';
import { encode, malformed, uint } from './codec.js';

export class OutgoingStream {
  /** The bytes that wait to be sent. */
  bytes = 0;
  private readonly parts: Uint8Array[] = [];

  /** The same without the message that is going out, which may be of any size. */
  get bytesBehind(): number {
    return this.bytes - Math.max(this.parts[0]?.length ?? 0, this.parts[1]?.length ?? 0);
  }

  add(message: Uint8Array): void {
    const length = encode(uint, message.length);
    this.parts.push(length, message);
    this.bytes += length.length + message.length;
  }

  /** Moves that many of the waiting bytes into a frame. */
  take(count: number, frame: ByteWriter): void {
    const { parts } = this;
    let done = 0;
    for (let left = count; left > 0; ) {
      const part = parts[done];
      frame.bytes(part.length > left ? part.subarray(0, left) : part);
      if (part.length > left) parts[done] = part.subarray(left);
      else done++;
      left -= part.length;
    }
    parts.splice(0, done);
    this.bytes -= count;
  }
}

export class IncomingStream {
  /** The message that is coming in, or the part of its length that has come. */
  private message: Uint8Array | undefined;
  private filled = 0;
  private length = 0;
  private shift = 0;

  constructor(private readonly maxMessage: number) {}

  /** Reads some of a frame, and returns a message if that completes one. */
  read(frame: ByteReader): Uint8Array | undefined {
    const { message, maxMessage } = this;
    if (message) {
      const part = frame.bytes(Math.min(frame.remaining, message.length - this.filled));
      message.set(part, this.filled);
      this.filled += part.length;
      if (this.filled < message.length) return undefined;
      this.message = undefined;
      return message;
    }
    const byte = frame.uint8();
    this.length += (byte & 127) * 2 ** this.shift;
    this.shift += 7;
    if (this.length > maxMessage) throw new KarstError('limit', `A message is past the limit of ${maxMessage} bytes.`);
    if (byte >= 128 ? this.shift >= 35 : this.length === 0) throw malformed('its length is impossible');
    if (byte < 128) [this.message, this.filled, this.length, this.shift] = [new Uint8Array(this.length), 0, 0, 0];
    return undefined;
  }
}
