// A page that is closing cannot finish an IndexedDB transaction, even one that it has committed. Only localStorage takes
// data at once. So journal entries wait in memory, and go there if the page is hidden before they are written.
import { JOURNAL_PREFIX } from './records.js';

/** More than localStorage takes in any browser. It bounds the memory while the database fails. */
const MAX_BYTES = 2 ** 23;
const EVENTS = ['visibilitychange', 'pagehide', 'pageshow'];
const ARGUMENTS_PER_CALL = 8192;

function toText(bytes: Uint8Array): string {
  let text = '';
  for (let i = 0; i < bytes.length; i += ARGUMENTS_PER_CALL) {
    text += Reflect.apply(String.fromCharCode, null, bytes.subarray(i, i + ARGUMENTS_PER_CALL));
  }
  return text;
}

const toBytes = (text: string): Uint8Array => new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));

export class PageJournal {
  /** Those that are in memory only, oldest first. */
  private readonly waiting = new Map<string, Uint8Array>();
  private waitingBytes = 0;
  private readonly stored = new Set<string>();
  private isLeaving = false;

  /** Null in a worker, or where the browser forbids localStorage. */
  static open(name: string): PageJournal | null {
    try {
      const { document: page, localStorage: storage } = globalThis;
      return page && storage ? new PageJournal(`karst:${JSON.stringify(name)}:`, page, storage) : null;
    } catch {
      return null;
    }
  }

  private constructor(
    private readonly prefix: string,
    private readonly page: Document,
    private readonly storage: Storage,
  ) {
    for (const type of EVENTS) addEventListener(type, this, true);
  }

  handleEvent({ type }: Event): void {
    if (type !== 'visibilitychange') this.isLeaving = type === 'pagehide';
    this.storeIfHidden();
  }

  read(): [string, Uint8Array][] {
    const items = Object.keys(this.storage).filter((item) => item.startsWith(this.prefix + JOURNAL_PREFIX));
    return items.map((item) => {
      const key = item.slice(this.prefix.length);
      this.stored.add(key);
      return [key, toBytes(this.storage.getItem(item) ?? '')];
    });
  }

  append(key: string, entry: Uint8Array): void {
    if (this.waitingBytes + entry.length > MAX_BYTES) return;
    this.waiting.set(key, entry);
    this.waitingBytes += entry.length;
    this.storeIfHidden();
  }

  delete(key: string): void {
    this.forget(key);
    if (this.stored.delete(key)) this.storage.removeItem(this.prefix + key);
  }

  close(): void {
    for (const type of EVENTS) removeEventListener(type, this, true);
  }

  private forget(key: string): void {
    this.waitingBytes -= this.waiting.get(key)?.length ?? 0;
    this.waiting.delete(key);
  }

  private storeIfHidden(): void {
    if (!this.isLeaving && this.page.visibilityState !== 'hidden') return;
    try {
      for (const [key, entry] of this.waiting) {
        this.storage.setItem(this.prefix + key, toText(entry));
        this.stored.add(key);
        this.forget(key);
      }
    } catch {
      // localStorage is full. The rest are on their way to the database, which reports its own failures.
    }
  }
}
