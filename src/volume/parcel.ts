// Content on its way to a worker, to be sealed there, since deflating it would cost the game a frame.
import { ByteWriter } from '../base/bytes.js';
import { encodeRecord, type Format } from '../base/envelope.js';
import type { Octree } from './octree.js';
import { writeOctree } from './serialize.js';

export type Parcel = { readonly content: Uint8Array } | { readonly node: Octree };

export function encodeParcel(format: Format, parcel: Parcel): Uint8Array<ArrayBuffer> {
  if ('content' in parcel) return encodeRecord(format, parcel.content);
  const writer = new ByteWriter();
  writeOctree(writer, parcel.node);
  return encodeRecord(format, writer.written);
}
