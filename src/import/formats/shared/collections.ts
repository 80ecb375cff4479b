// Helpers for maps and typed arrays that several readers need.

/** The value kept under `key`, which is made on first use. */
export function cached<Key, Value>(store: Map<Key, Value>, key: Key, make: () => Value): Value {
  if (!store.has(key)) store.set(key, make());
  return store.get(key) as Value;
}

export type Numbers = Float64Array | Float32Array | Uint32Array | Uint8Array;

/** A new array of the same type, with the chosen rows of `values`, which has `width` values to a row. */
export function gather<List extends Numbers>(values: List, width: number, rows: ArrayLike<number>): List {
  const chosen = new (values.constructor as new (length: number) => List)(rows.length * width);
  for (let row = 0; row < rows.length; row++) {
    for (let i = 0; i < width; i++) chosen[row * width + i] = values[rows[row] * width + i];
  }
  return chosen;
}
