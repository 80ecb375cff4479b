// Records in one file that is only appended to. A batch counts once the header says that the file reaches past it, so
// half a batch from a killed process is ignored, while a file that has lost its end is refused.
import { type FileHandle, mkdir, open, readFile, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { ByteReader, ByteWriter } from '../core/bytes.js';
import { crc32 } from '../core/crc.js';
import { KarstError } from '../core/error.js';
import { applyChanges, packRecords, type Records, unpackRecords } from '../save/records.js';
import { damaged, newer } from '../storage/envelope.js';

const SIGNATURE = 'KARSTLOG';
const VERSION = 1;
/** Well within one disk sector, which is written whole or not at all. */
const HEADER_BYTES = 28;
const LENGTH_OFFSET = 12;
/** The file is written afresh when it is this much longer than twice its live records. */
const SLACK_BYTES = 2 ** 18;

const nullIfMissing = (error: NodeJS.ErrnoException): null | Promise<never> =>
  error.code === 'ENOENT' ? null : Promise.reject(error);

function batchOf(changes: ReadonlyMap<string, Uint8Array | null>): Uint8Array {
  const writer = new ByteWriter();
  writer.counted(packRecords(changes));
  return writer.written;
}

/** It repeats the last batch's checksum, so that the headers of two writers differ. */
function headerFor(length: number, lastBatch: Uint8Array): Buffer {
  const writer = new ByteWriter();
  writer.bytes(Buffer.from(SIGNATURE));
  writer.int32(VERSION);
  writer.float64(length);
  writer.bytes(lastBatch.subarray(-4));
  writer.int32(crc32(writer.written));
  return Buffer.from(writer.written);
}

function parse(file: Buffer, name: string): Records {
  if (file.length < HEADER_BYTES) throw damaged(name, 'it is cut short');
  if (file.toString('latin1', 0, SIGNATURE.length) !== SIGNATURE) {
    throw new KarstError('invalid-file', `${name} is not a karst store: it does not start with "${SIGNATURE}".`);
  }
  const [version, length] = [file.readInt32LE(SIGNATURE.length), file.readDoubleLE(LENGTH_OFFSET)];
  if (version > VERSION) throw newer(name, 'store', version, VERSION);
  if (file.readInt32LE(HEADER_BYTES - 4) !== crc32(file.subarray(0, HEADER_BYTES - 4))) {
    throw damaged(name, 'the checksum of its header does not match');
  }
  if (length > file.length) throw damaged(name, 'it is cut short');
  const batches = new Uint8Array(file.buffer, file.byteOffset, file.length).subarray(HEADER_BYTES, length);
  const reader = new ByteReader(batches, () => damaged(name, 'a batch is malformed'));
  const records: Records = new Map();
  do unpackRecords(reader.counted(), name, records);
  while (reader.remaining > 0);
  return records;
}

/** One call may write only a part, as on a disk that is nearly full. */
async function writeAt(file: FileHandle, bytes: Uint8Array, position: number): Promise<void> {
  for (let done = 0; done < bytes.length; ) {
    done += (await file.write(bytes, done, bytes.length - done, position + done)).bytesWritten;
  }
}

async function using<Result>(file: FileHandle, work: (file: FileHandle) => Promise<Result>): Promise<Result> {
  try {
    return await work(file);
  } finally {
    await file.close();
  }
}

export class Log {
  private records: Records = new Map();
  /** What the header may be, if nobody else has written: after a failed write, there is more than one answer. */
  private headers: Buffer[] = [];

  constructor(private readonly path: string) {}

  async read(): Promise<Records> {
    const file = await readFile(this.path).catch(nullIfMissing);
    if (file) {
      this.records = parse(file, this.path);
      this.headers = [Buffer.from(file.subarray(0, HEADER_BYTES))];
    }
    return this.records;
  }

  async write(changes: ReadonlyMap<string, Uint8Array | null>): Promise<void> {
    // If this fails, the same keys come again.
    applyChanges(this.records, changes);
    const file = await open(this.path, 'r+').catch(nullIfMissing);
    if (!file) return this.rewrite();
    const length = await using(file, () => this.append(file, batchOf(changes)));
    let liveBytes = 0;
    for (const [key, record] of this.records) liveBytes += key.length + record.length;
    // The changes are safe already, so a disk with no room for a second copy is no failure.
    if (length > 2 * liveBytes + SLACK_BYTES) await this.rewrite().catch(() => {});
  }

  private async append(file: FileHandle, batch: Uint8Array): Promise<number> {
    const { buffer: found } = await file.read(Buffer.alloc(HEADER_BYTES), 0, HEADER_BYTES, 0);
    if (!this.headers.some((header) => header.equals(found))) throw new Error('another writer has changed it.');
    const start = found.readDoubleLE(LENGTH_OFFSET);
    await writeAt(file, batch, start);
    await file.datasync();
    const header = headerFor(start + batch.length, batch);
    this.headers = [found, header];
    await writeAt(file, header, 0);
    await file.datasync();
    this.headers = [header];
    return start + batch.length;
  }

  private async rewrite(): Promise<void> {
    const [directory, draft] = [dirname(this.path), `${this.path}.new`];
    const batch = batchOf(this.records);
    const header = headerFor(HEADER_BYTES + batch.length, batch);
    this.headers.push(header);
    await mkdir(directory, { recursive: true });
    try {
      await using(await open(draft, 'w'), async (file) => {
        await writeAt(file, Buffer.concat([header, batch]), 0);
        await file.sync();
      });
      await rename(draft, this.path);
    } finally {
      await rm(draft, { force: true });
    }
    // This makes the renaming durable. Windows cannot open a directory, and has no need to.
    if (process.platform !== 'win32') await using(await open(directory), (folder) => folder.sync());
  }
}
