/** Planning pauses at every yield, so that a large plan does not hold up a frame. */
export type Pausing<Result = void> = Generator<void, Result, void>;
const ITEMS_PER_PAUSE = 128;

/** Also visits the items that are added meanwhile. */
export function* each<Item>(items: readonly Item[], visit: (item: Item) => void): Pausing {
  for (let i = 0; i < items.length; i++) {
    visit(items[i]);
    if (i % ITEMS_PER_PAUSE === 0) yield;
  }
}
