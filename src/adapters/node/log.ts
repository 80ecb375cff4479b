// Records in one file that is only appended to. A batch counts once the header says that the file reaches past it, so
// half a batch from a killed process is ignored, while a file that has lost its end is refused.
import { type FileHandle, mkdir, open, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { KarstError } from '../../base/error.js';
import { applyChanges, type Records } from '../../terrain/save/records/records.js';
import { nullIfMissing, using, writeAt } from './files.js';
import { batchOf, committedLength, HEADER_BYTES, headerFor, LOG_NAME, parseLog } from './log-format.js';

/** The file is written afresh when it is this much longer than twice its live records. */
const SLACK_BYTES = 2 ** 18;

const sizeOf = (key: string, record: Uint8Array | null | undefined): number =>
  record ? key.length + record.length : 0;

export class Log {
  private records: Records = new Map();
  /** What the header may be, if nobody else has written: after a failed write, there is more than one answer. */
  private headers: Buffer[] = [];
  private liveBytes = 0;
  private readonly path: string;

  constructor(private readonly directory: string) {
    this.path = join(directory, LOG_NAME);
  }

  async read(): Promise<Records> {
    const file = await readFile(this.path).catch(nullIfMissing);
    if (file) {
      this.records = this.parse(file);
      for (const [key, record] of this.records) this.liveBytes += sizeOf(key, record);
      this.headers = [Buffer.from(file.subarray(0, HEADER_BYTES))];
    }
    return this.records;
  }

  async write(changes: ReadonlyMap<string, Uint8Array | null>): Promise<void> {
    for (const [key, record] of changes) this.liveBytes += sizeOf(key, record) - sizeOf(key, this.records.get(key));
    // If this fails, the same keys come again.
    applyChanges(this.records, changes);
    const file = await open(this.path, 'r+').catch(nullIfMissing);
    if (!file) return this.rewrite();
    const length = await using(file, () => this.append(file, batchOf(changes)));
    // The changes are safe already, so a disk with no room for a second copy is no failure.
    if (length > 2 * this.liveBytes + SLACK_BYTES) await this.rewrite().catch(() => {});
  }

  private parse(file: Buffer): Records {
    try {
      return parseLog(file, this.path);
    } catch (cause) {
      if (!(cause instanceof KarstError)) throw cause;
      const remedy = `npx karst recover "${this.directory}"`;
      const isNewer = cause.code === 'unsupported';
      const advice = `${isNewer ? 'If it is damaged instead, copy' : 'Copy'} what is sound to a new directory with: ${remedy}`;
      throw new KarstError(isNewer ? 'unsupported' : 'invalid-file', `${cause.message} ${advice}`, { cause });
    }
  }

  private async append(file: FileHandle, batch: Uint8Array): Promise<number> {
    const { buffer: found } = await file.read(Buffer.alloc(HEADER_BYTES), 0, HEADER_BYTES, 0);
    if (!this.headers.some((header) => header.equals(found))) throw new Error('another writer has changed it.');
    const start = committedLength(found);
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
    const [directory, draft] = [this.directory, `${this.path}.new`];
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
