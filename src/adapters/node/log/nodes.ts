// The bodies of the frames that hold no record: the nodes of the index, and commits.
import { HEAD_BYTES, type Pointer } from './frames.js';

/** A node of a B+ tree. The pointers are in the order of their keys, and lead to records or to other nodes. */
export interface IndexNode {
  readonly isLeaf: boolean;
  readonly pointers: readonly Pointer[];
}

/** What the log holds after a write. */
export interface Commit {
  /** The sum of the fingerprints of the live records, by which a recovery knows that it has them all. */
  readonly digest: number;
  /** The bytes of the live records and nodes. */
  readonly liveBytes: number;
  /** Null if there is no record. */
  readonly root: Pointer | null;
}

export const EMPTY: Commit = { digest: 0, liveBytes: 0, root: null };

const OFFSET_BYTES = 6;
const PLACE_BYTES = OFFSET_BYTES + 8;
const ROOT_OFFSET = 4 + OFFSET_BYTES;
/** The length of a commit's whole frame. */
export const COMMIT_BYTES = HEAD_BYTES + ROOT_OFFSET + PLACE_BYTES + 4;

function writePlace(body: Buffer, at: number, { offset, length, fingerprint }: Pointer): number {
  body.writeUIntLE(offset, at, OFFSET_BYTES);
  body.writeUInt32LE(length, at + OFFSET_BYTES);
  return body.writeInt32LE(fingerprint, at + OFFSET_BYTES + 4);
}

const readPlace = (body: Buffer, at: number, key: string): Pointer => ({
  key,
  offset: body.readUIntLE(at, OFFSET_BYTES),
  length: body.readUInt32LE(at + OFFSET_BYTES),
  fingerprint: body.readInt32LE(at + OFFSET_BYTES + 4),
});

export function writePointers(pointers: readonly Pointer[]): Buffer {
  const body = Buffer.allocUnsafe(pointers.reduce((sum, { key }) => sum + 2 + Buffer.byteLength(key) + PLACE_BYTES, 0));
  let at = 0;
  for (const pointer of pointers) {
    const keyBytes = body.write(pointer.key, at + 2);
    at = writePlace(body, body.writeUInt16LE(keyBytes, at) + keyBytes, pointer);
  }
  return body;
}

/** Null if the body is malformed. */
export function readPointers(body: Buffer): Pointer[] | null {
  const pointers = [];
  for (let at = 0; at < body.length; ) {
    const keyEnd = at + 2 + (body[at] | (body[at + 1] << 8));
    if (keyEnd + PLACE_BYTES > body.length) return null;
    pointers.push(readPlace(body, keyEnd, body.toString('utf8', at + 2, keyEnd)));
    at = keyEnd + PLACE_BYTES;
  }
  return pointers.length > 0 ? pointers : null;
}

export function writeCommit({ digest, liveBytes, root }: Commit): Buffer {
  const body = Buffer.alloc(ROOT_OFFSET + PLACE_BYTES);
  body.writeUIntLE(liveBytes, body.writeInt32LE(digest), OFFSET_BYTES);
  if (root) writePlace(body, ROOT_OFFSET, root);
  return body;
}

export function readCommit(body: Buffer): Commit {
  const root = readPlace(body, ROOT_OFFSET, '');
  return { digest: body.readInt32LE(), liveBytes: body.readUIntLE(4, OFFSET_BYTES), root: root.length ? root : null };
}
