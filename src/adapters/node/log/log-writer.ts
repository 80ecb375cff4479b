// Appends records to a log, and with them new copies of the index's nodes that lead to them.
import { slicer } from '../../../base/threads/platform.js';
import type { Pausing } from '../../../base/threads/steps.js';
import { writeAt } from '../files.js';
import { fingerprintOf, framing, Kind, type Pointer } from './frames.js';
import { headerFor } from './header.js';
import type { LogFile } from './log-file.js';
import { type Commit, writeCommit, writePointers } from './nodes.js';

/** Small nodes keep a write small, since it copies one node of each level for each record. */
const NODE_POINTERS = 32;
/** The index is brought up to date after this many records, so that no write needs memory for all of them. */
const PENDING_RECORDS = 2048;
/** Frames are gathered into one system call up to this size. */
const BUFFER_BYTES = 2 ** 19;
/** A long write is synced as it goes. Otherwise the sync of another file may have to wait for all of it. */
const SYNC_BYTES = 2 ** 25;
const SLICE_MILLISECONDS = 2;
const NO_BYTES = new Uint8Array(0);

/** A deletion has no pointer. */
type Change = readonly [key: string, pointer: Pointer | null];

/** What a header on the disk stands for. */
export interface Committed {
  readonly header: Buffer;
  readonly commit: Commit;
}

export class LogWriter {
  private digest: number;
  private liveBytes: number;
  private root: Pointer | null;
  /** The changes that the index lacks so far, in the order of their keys. */
  private pending: Change[] = [];
  /** The frames that go between `written` and `length`. */
  private buffered: Buffer[] = [];
  private written: number;
  private synced: number;
  private readonly pause: () => Promise<void> | undefined;

  /** Goes on from `base`, which ends at `length`. */
  constructor(
    readonly file: LogFile,
    base: Commit,
    private length: number,
    signal?: AbortSignal,
  ) {
    ({ digest: this.digest, liveBytes: this.liveBytes, root: this.root } = base);
    this.written = this.synced = length;
    this.pause = slicer(signal, SLICE_MILLISECONDS);
  }

  /** Null deletes. Keys should come in order, or the same nodes are written again and again. */
  async put(key: string, record: Uint8Array | null): Promise<void> {
    const last = this.pending.at(-1);
    if (last && (key <= last[0] || this.pending.length >= PENDING_RECORDS)) await this.updateIndex();
    const pointer = await this.add(key, framing(record ? Kind.record : Kind.deletion, key, record ?? NO_BYTES));
    this.pending.push([key, record && pointer]);
  }

  /** Ends the write, and syncs it. It counts once the header that this returns is in the file. */
  async finish(): Promise<Committed> {
    await this.updateIndex();
    const commit = { digest: this.digest, liveBytes: this.liveBytes, root: this.root };
    const { fingerprint } = await this.add('', framing(Kind.commit, '', writeCommit(commit)));
    await this.sync();
    return { header: headerFor(this.length, fingerprint), commit };
  }

  async sync(): Promise<void> {
    await this.flush();
    await this.file.handle.datasync();
    this.synced = this.written;
  }

  private async add(key: string, steps: Pausing<Buffer>): Promise<Pointer> {
    let step = steps.next();
    for (; !step.done; step = steps.next()) await this.pause();
    await this.pause();
    const frame = step.value;
    if (this.length - this.synced >= SYNC_BYTES) await this.sync();
    if (this.length - this.written + frame.length > BUFFER_BYTES) await this.flush();
    this.buffered.push(frame);
    this.length += frame.length;
    return { key, offset: this.length - frame.length, length: frame.length, fingerprint: fingerprintOf(frame) };
  }

  private async flush(): Promise<void> {
    const frames = this.buffered.splice(0);
    await writeAt(this.file.handle, frames.length === 1 ? frames[0] : Buffer.concat(frames), this.written);
    this.written = this.length;
  }

  private async updateIndex(): Promise<void> {
    const changes = this.pending.splice(0);
    if (changes.length === 0) return;
    let level = await this.updated(this.root, changes);
    while (level.length > 1) level = await this.addNodes(level, false);
    this.root = level[0] ?? null;
  }

  /** The nodes that take the place of one: none if it is left empty, and several if it overflows. */
  private async updated(pointer: Pointer | null, changes: readonly Change[]): Promise<Pointer[]> {
    if (!pointer) return this.addNodes(this.merged([], changes), true);
    if (pointer.offset >= this.written) await this.flush();
    const { isLeaf, pointers } = await this.file.node(pointer);
    this.liveBytes -= pointer.length;
    if (isLeaf) return this.addNodes(this.merged(pointers, changes), true);
    const children: Pointer[] = [];
    let end = 0;
    for (const [i, child] of pointers.entries()) {
      const [start, next] = [end, pointers[i + 1]];
      while (end < changes.length && (!next || changes[end][0] < next.key)) end++;
      if (end === start) children.push(child);
      else children.push(...(await this.updated(child, changes.slice(start, end))));
    }
    return this.addNodes(children, false);
  }

  private merged(old: readonly Pointer[], changes: readonly Change[]): Pointer[] {
    const pointers: Pointer[] = [];
    let i = 0;
    for (const [key, pointer] of changes) {
      while (i < old.length && old[i].key < key) pointers.push(old[i++]);
      if (old[i]?.key === key) this.count(old[i++], -1);
      if (!pointer) continue;
      this.count(pointer, 1);
      pointers.push(pointer);
    }
    return pointers.concat(old.slice(i));
  }

  private count({ length, fingerprint }: Pointer, sign: number): void {
    this.liveBytes += sign * length;
    this.digest = (this.digest + sign * fingerprint) | 0;
  }

  /** Shares the pointers evenly among as few nodes as can hold them. Thin nodes are joined only by a compaction. */
  private async addNodes(all: readonly Pointer[], isLeaf: boolean): Promise<Pointer[]> {
    const count = Math.ceil(all.length / NODE_POINTERS);
    const nodes = [];
    for (let i = 0; i < count; i++) {
      const pointers = all.slice(Math.floor((i * all.length) / count), Math.floor(((i + 1) * all.length) / count));
      const node = await this.add(
        pointers[0].key,
        framing(isLeaf ? Kind.leaf : Kind.branch, '', writePointers(pointers)),
      );
      this.file.cache.set(node, { isLeaf, pointers });
      this.liveBytes += node.length;
      nodes.push(node);
    }
    return nodes;
  }
}
