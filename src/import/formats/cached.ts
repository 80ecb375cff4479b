/** The value kept under `key`, which is made on first use. */
export function cached<Key, Value>(store: Map<Key, Value>, key: Key, make: () => Value): Value {
  if (!store.has(key)) store.set(key, make());
  return store.get(key) as Value;
}
