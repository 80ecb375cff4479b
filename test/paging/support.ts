import { memoryStore } from '../saves/support.js';

/**
 * A store that reads by key, in a later task. `beforeGet` may delay a read, or fail it. `reads` lists the keys that were
 * asked for, and `given` those that `read` gave.
 */
export function keyedStore(records = new Map()) {
  const inner = Object.assign(memoryStore(), { records });
  const store = {
    name: 'keyed',
    records,
    writes: inner.writes,
    reads: [],
    given: [],
    beforeGet: async (_key) => {},
    async open() {
      const opened = await inner.open();
      return (
        opened && {
          ...opened,
          async read(skip = []) {
            const found = [...records].filter(([key]) => !skip.some((prefix) => key.startsWith(prefix)));
            store.given = found.map(([key]) => key);
            return found;
          },
          keys: async () => [...records.keys()],
          async get(key) {
            store.reads.push(key);
            await new Promise(setImmediate);
            await store.beforeGet(key);
            return records.get(key)?.slice() ?? null;
          },
        }
      );
    },
  };
  return store;
}

/** Makes reads end in any order. */
export const shuffling = (random) => async () => {
  for (let turns = Math.floor(random() * 6); turns > 0; turns--) await new Promise(setImmediate);
};

export const regionsAmong = (keys) => keys.filter((key) => key.startsWith('blocks/'));
