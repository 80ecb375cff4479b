// A new log, written beside the old one, which it replaces by a rename once it is whole.
import { mkdir, open, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { writeAt } from '../files.js';
import { HEADER_BYTES } from './header.js';
import { LogFile, type NodeCache } from './log-file.js';
import type { LogReader } from './log-reader.js';
import { type Committed, LogWriter } from './log-writer.js';
import { EMPTY } from './nodes.js';

export const draftPathOf = (path: string): string => `${path}.new`;

export class Draft extends LogWriter {
  /** `path` is that of the log. */
  static async beside(path: string, cache: NodeCache, signal?: AbortSignal): Promise<Draft> {
    await mkdir(dirname(path), { recursive: true });
    await rm(draftPathOf(path), { force: true });
    return new Draft(new LogFile(await open(draftPathOf(path), 'wx+'), path, cache), EMPTY, HEADER_BYTES, signal);
  }

  /** A damaged record ends the copy, so that the old log stays for `karst recover`. */
  async copy(source: LogReader): Promise<void> {
    for await (const group of source.groups()) for (const [key, record] of group) await this.put(key, record);
  }

  override async finish(): Promise<Committed> {
    const committed = await super.finish();
    await writeAt(this.file.handle, committed.header, 0);
    await this.file.handle.sync();
    return committed;
  }
}
