// Content on its way to a worker, to be sealed there, since deflating it would cost the game a frame.
import { ByteWriter } from '../base/bytes.js';
import { type Format, seal } from '../base/envelope.js';
import type { Octree } from './octree.js';
import { writeOctree } from './serialize.js';

export type Parcel = { readonly content: Uint8Array } | { readonly node: Octree };

export function sealParcel(format: Format, parcel: Parcel): Uint8Array<ArrayBuffer> {
  if ('content' in parcel) return seal(format, parcel.content);
  const writer = new ByteWriter();
  writeOctree(writer, parcel.node);
  return seal(format, writer.written);
}
