// Journal entries, in files that are written at once and never synced: what the system has taken outlives the process.
// There are two, so that one empties while the other is in use. An empty one is written over from its start, which is
// quicker than growing a file, and no file vanishes under a backup.
import { closeSync, constants, fstatSync, ftruncateSync, openSync, writeSync } from 'node:fs';
import { type FileHandle, open, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { ByteReader, ByteWriter } from '../../base/bytes.js';
import { isWholeEntry } from '../../terrain/save/journal/entry.js';
import type { Records } from '../../terrain/save/records/records.js';
import { nullIfMissing, readAt, using } from './files.js';

/** Past this length, entries go to the other file once that is empty. */
const SWITCH_BYTES = 2 ** 18;
/** A file that a large edit has made longer than this is cut back when it is next used. */
const KEPT_BYTES = 2 ** 24;
/** More than the key and the length before an entry can take. */
const MAX_PREFIX_BYTES = 64;

/** A reused buffer for the key and length that go before an entry. */
const prefix = new ByteWriter();

class JournalFile {
  /** The keys of the entries that are still needed. */
  readonly keys = new Set<string>();
  /** Where the next entry goes. */
  length = 0;
  private descriptor: number | null = null;

  constructor(readonly path: string) {}

  /** Takes the entries before the first that is not whole. */
  async read(entries: Records): Promise<void> {
    const file = await open(this.path, 'r').catch(nullIfMissing);
    if (file) await using(file, () => this.readFrom(file, entries));
  }

  append(key: string, entry: Uint8Array): void {
    if (this.keys.size === 0) {
      if (this.length > KEPT_BYTES) this.close();
      this.length = 0;
    }
    if (this.descriptor === null) {
      this.descriptor = openSync(this.path, constants.O_WRONLY | constants.O_CREAT);
      // Whole entries may lie behind a torn one, and must never be read.
      ftruncateSync(this.descriptor, this.length);
    }
    prefix.clear();
    prefix.countedText(key);
    prefix.varint(entry.length);
    const bytes = Buffer.concat([prefix.written, entry]);
    for (let done = 0; done < bytes.length; ) {
      done += writeSync(this.descriptor, bytes, done, bytes.length - done, this.length + done);
    }
    this.length += bytes.length;
    this.keys.add(key);
  }

  /** If someone has deleted the file, the next entry starts another. */
  closeIfDeleted(): void {
    if (this.descriptor === null || fstatSync(this.descriptor).nlink > 0) return;
    this.close();
    this.length = 0;
  }

  close(): void {
    const { descriptor } = this;
    this.descriptor = null;
    if (descriptor !== null) closeSync(descriptor);
  }

  /** Reads entry by entry, since the file has no limit while writes fail. */
  private async readFrom(file: FileHandle, entries: Records): Promise<void> {
    const { size } = await file.stat();
    const end = new Error('The file ends within an entry.');
    try {
      for (let at = 0; at < size; this.length = at) {
        const head = await readAt(file, at, MAX_PREFIX_BYTES);
        const reader = new ByteReader(head, () => end);
        const [key, length] = [reader.countedText(), reader.varint()];
        at += head.length - reader.remaining + length;
        if (at > size) return;
        const entry = new Uint8Array(await readAt(file, at - length, length));
        if (!isWholeEntry(key, entry)) return;
        entries.set(key, entry);
        this.keys.add(key);
      }
    } catch (error) {
      if (error !== end) throw error;
    }
  }
}

export class JournalFiles {
  /** The two files. New entries go to the first. */
  private readonly files: JournalFile[];
  private isRead = false;

  constructor(directory: string) {
    this.files = [0, 1].map((i) => new JournalFile(join(directory, `world.journal.${i}`)));
  }

  async read(): Promise<Records> {
    const entries: Records = new Map();
    for (const file of this.files) await file.read(entries);
    this.isRead = true;
    return entries;
  }

  /** The keys of the entries that are still needed. */
  keys(): string[] {
    return this.files.flatMap(({ keys }) => [...keys]);
  }

  append(key: string, entry: Uint8Array): void {
    const [current, other] = this.files;
    if (current.keys.size > 0 && current.length > SWITCH_BYTES && other.keys.size === 0) this.files.reverse();
    this.files[0].append(key, entry);
  }

  /** The entries stay in the files until they are written over. They follow no state that the log can still be in. */
  delete(keys: ReadonlySet<string>): void {
    for (const file of this.files) {
      for (const key of keys) file.keys.delete(key);
      file.closeIfDeleted();
    }
  }

  async close(): Promise<void> {
    for (const file of this.files) {
      file.close();
      if (this.isRead && file.keys.size === 0) await rm(file.path, { force: true });
    }
  }
}
