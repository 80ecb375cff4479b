import { invalid } from '../core/check.js';
import { KarstError } from '../core/error.js';
import { damaged } from '../storage/envelope.js';
import type { OpenStore, WorldStore } from './store.js';

const RECORDS = 'records';
/** Holds one number, which counts the writes. A writer that finds it changed has had a rival, and stops. */
const WRITES = 'writes';

/** The names in use on this thread, for pages that have no Web Locks: those on plain http. */
const inUse = new Set<string>();

const resultOf = <Result>(request: IDBRequest<Result>): Promise<Result> =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** Chromium's own error for a full disk has no message. */
function explained(error: unknown): unknown {
  if ((error as DOMException).name !== 'QuotaExceededError') return error;
  return new Error('the browser has no room for it. Free some space on the disk.', { cause: error });
}

/** Resolves to the function that unlocks, or to null. The browser unlocks when the page ends. */
function lock(name: string): Promise<(() => unknown) | null> {
  const locks = globalThis.navigator?.locks;
  if (!locks) return Promise.resolve(inUse.has(name) ? null : inUse.add(name) && (() => inUse.delete(name)));
  return new Promise((resolve, reject) => {
    const hold = (granted: Lock | null): unknown =>
      granted ? new Promise<void>((unlock) => resolve(unlock)) : resolve(null);
    locks.request(`karst:${name}`, { ifAvailable: true }, hold).catch(reject);
  });
}

class OpenDatabase implements OpenStore {
  private database: IDBDatabase | null = null;
  private writes = 0;
  private isClosed = false;

  constructor(
    private readonly name: string,
    private readonly unlock: () => unknown,
  ) {}

  async read(): Promise<[string, Uint8Array][]> {
    const transaction = (await this.connect()).transaction([RECORDS, WRITES]);
    const [keys, records, writes = 0] = await Promise.all([
      resultOf(transaction.objectStore(RECORDS).getAllKeys()),
      resultOf(transaction.objectStore(RECORDS).getAll()),
      resultOf(transaction.objectStore(WRITES).get(0)),
    ]);
    const isWellFormed =
      Number.isSafeInteger(writes) && keys.every((key, i) => typeof key === 'string' && ArrayBuffer.isView(records[i]));
    if (!isWellFormed) throw damaged(`The store "${this.name}"`, 'it holds something that karst did not write');
    this.writes = writes;
    return keys.map((key, i) => [key as string, records[i]]);
  }

  async write(changes: ReadonlyMap<string, Uint8Array | null>): Promise<void> {
    try {
      await this.commit(changes);
    } catch (error) {
      // A connection can die without a close event, so the next try makes a new one.
      this.disconnect();
      throw explained(error);
    }
  }

  async close(): Promise<void> {
    this.isClosed = true;
    this.disconnect();
    this.unlock();
  }

  private async commit(changes: ReadonlyMap<string, Uint8Array | null>): Promise<void> {
    const transaction = (await this.connect()).transaction([RECORDS, WRITES], 'readwrite', { durability: 'strict' });
    const [records, counter] = [transaction.objectStore(RECORDS), transaction.objectStore(WRITES)];
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error ?? new Error('the browser gave the write up.'));
      const count = counter.get(0);
      count.onsuccess = () => {
        try {
          if ((count.result ?? 0) !== this.writes) throw new Error('another writer has changed or deleted it.');
          counter.put(this.writes + 1, 0);
          for (const [key, record] of changes) record ? records.put(record, key) : records.delete(key);
        } catch (error) {
          reject(error);
          transaction.abort();
        }
      };
    });
    this.writes++;
  }

  /** Again whenever the browser has dropped the connection. */
  private async connect(): Promise<IDBDatabase> {
    if (this.database) return this.database;
    const request = indexedDB.open(this.name);
    request.onupgradeneeded = () => [RECORDS, WRITES].map((name) => request.result.createObjectStore(name));
    const database = await resultOf(request);
    // An aborted createWorld closes the store without waiting for its read.
    if (this.isClosed) {
      database.close();
      throw new Error('it was closed.');
    }
    if (![RECORDS, WRITES].every((name) => database.objectStoreNames.contains(name))) {
      database.close();
      throw new KarstError('invalid-file', `The database "${this.name}" is not a karst store. Choose another name.`);
    }
    database.onclose = database.onversionchange = () => this.disconnect();
    this.database = database;
    return database;
  }

  private disconnect(): void {
    this.database?.close();
    this.database = null;
  }
}

/** Keeps a world in the browser's IndexedDB database of that name. `indexedDB.deleteDatabase(name)` deletes it. */
export function indexedDbStore(name: string): WorldStore {
  if (typeof name !== 'string' || name === '') throw invalid('name', 'a string that is not empty', name);
  return {
    name,
    async open() {
      if (typeof indexedDB === 'undefined') {
        throw new KarstError('unsupported', "There is no IndexedDB here. In Node, use fileStore from 'karst/node'.");
      }
      const unlock = await lock(name);
      return unlock && new OpenDatabase(name, unlock);
    },
  };
}
