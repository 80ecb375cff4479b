// Keeps journal entries in localStorage until IndexedDB has their changes. A page that is closing cannot finish an
// IndexedDB transaction, even one that it has committed, and may get no warning. Only localStorage takes data at once.
import { JOURNAL_PREFIX } from '../records/records.js';

/** The most that may wait in memory while the database fails. It is more than localStorage takes in any browser. */
const MAX_BYTES = 2 ** 23;
/** While the page is shown, a larger entry would cost it a frame, so it waits in memory until the page is hidden. */
const MAX_SHOWN_ENTRY_BYTES = 2 ** 18;
/** While the page is shown, the rest of localStorage is left to the game. */
const MAX_SHOWN_BYTES = 2 ** 20;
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

export class LocalStorageJournal {
  /** The entries that are in memory only, oldest first. */
  private readonly waiting = new Map<string, Uint8Array>();
  private waitingBytes = 0;
  /** The lengths of the entries that are in localStorage. */
  private readonly stored = new Map<string, number>();
  private storedBytes = 0;
  private isLeaving = false;

  /** Returns null in a worker, or where the browser forbids localStorage. */
  static open(name: string): LocalStorageJournal | null {
    try {
      const { document: page, localStorage: storage } = globalThis;
      return page && storage ? new LocalStorageJournal(`karst:${JSON.stringify(name)}:`, page, storage) : null;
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
    this.storeWaiting();
  }

  read(): [string, Uint8Array][] {
    const items = Object.keys(this.storage).filter((item) => item.startsWith(this.prefix + JOURNAL_PREFIX));
    return items.map((item) => {
      const [key, entry] = [item.slice(this.prefix.length), toBytes(this.storage.getItem(item) ?? '')];
      this.noteStored(key, entry);
      return [key, entry];
    });
  }

  /** Returns whether the entry is in localStorage. */
  append(key: string, entry: Uint8Array): boolean {
    if (this.waitingBytes + entry.length > MAX_BYTES) return false;
    this.waiting.set(key, entry);
    this.waitingBytes += entry.length;
    this.storeWaiting();
    return this.stored.has(key);
  }

  delete(key: string): void {
    this.forget(key);
    this.storedBytes -= this.stored.get(key) ?? 0;
    if (this.stored.delete(key)) this.storage.removeItem(this.prefix + key);
  }

  close(): void {
    for (const type of EVENTS) removeEventListener(type, this, true);
  }

  private forget(key: string): void {
    this.waitingBytes -= this.waiting.get(key)?.length ?? 0;
    this.waiting.delete(key);
  }

  private noteStored(key: string, entry: Uint8Array): void {
    this.storedBytes += entry.length - (this.stored.get(key) ?? 0);
    this.stored.set(key, entry.length);
  }

  private storeWaiting(): void {
    const isShown = !this.isLeaving && this.page.visibilityState !== 'hidden';
    try {
      for (const [key, entry] of this.waiting) {
        if (isShown && entry.length > Math.min(MAX_SHOWN_ENTRY_BYTES, MAX_SHOWN_BYTES - this.storedBytes)) return;
        this.storage.setItem(this.prefix + key, toText(entry));
        this.noteStored(key, entry);
        this.forget(key);
      }
    } catch {
      // localStorage is full. The rest are on their way to the database, which reports its own failures.
    }
  }
}
