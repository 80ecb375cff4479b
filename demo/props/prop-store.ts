// Keeps the player's own models in the browser, for every world.
import { createStore, del, set, values } from 'idb-keyval';
import type { PropFiles } from './prop.js';

export interface PropStore {
  /** Oldest first. */
  list(): Promise<PropFiles[]>;
  put(files: PropFiles): Promise<void>;
  delete(files: PropFiles): Promise<void>;
}

/** Each prop is a record of its own, so that two tabs cannot overwrite each other's. */
export function browserPropStore(): PropStore {
  const records = createStore('karst-demo-props', 'props');
  return {
    list: async () => values(records),
    put: async (files) => set(files.id, files, records),
    delete: async ({ id }) => del(id, records),
  };
}
