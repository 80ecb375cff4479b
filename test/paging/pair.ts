import { field } from 'karst';
import { reopen } from '../saves/support.js';
import { seededRandom } from '../support/meshes.js';
import { engineOf, openWorld } from '../support/worlds.js';
import { keyedStore, shuffling } from './support.js';

/**
 * The same edits in a world that holds everything, and in one that has them only in a store, whose reads end in any order.
 * The next `store.failures` reads fail. `errors` has the codes that the second world reports.
 */
export async function openPair(edits, { density = field.y, ...options } = {}) {
  const store = Object.assign(keyedStore(), { failures: 0 });
  const whole = await openWorld(density, { ...options, memory: Infinity });
  const first = await openWorld(density, { ...options, store });
  for (const world of [whole, first]) await world.edit(edits);
  await first.dispose();
  const paged = await reopen({ store, memory: 0 });
  const shuffle = shuffling(seededRandom(3));
  store.beforeGet = async () => {
    await shuffle();
    if (store.failures-- > 0) throw new Error('The disk is busy.');
  };
  const errors = new Set();
  paged.on('error', ({ code }) => errors.add(code));
  return { whole, paged, store, errors, held: engineOf(paged).pager.cache.held };
}

export const nextTask = () => new Promise(setImmediate);
