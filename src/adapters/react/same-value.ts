// Compares props by content, because JSX such as `terrain={terrains.islands()}` makes new objects on every render.
import { useState } from 'react';

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

function haveSameBytes(a: ArrayBufferView, b: ArrayBufferView): boolean {
  if (a.byteLength !== b.byteLength) return false;
  const [left, right] = [a, b].map((view) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength));
  for (let i = 0; i < left.length; i++) if (left[i] !== right[i]) return false;
  return true;
}

/**
 * Whether two values hold the same data. Any two functions count as the same, since an inline one is always new.
 * Objects that have a `uuid`, such as three.js's materials and geometries, are compared by identity.
 */
export function isSameValue(first: unknown, second: unknown): boolean {
  // A field graph uses a node many times, so without this record a comparison could take exponential time.
  const compared = new Map<object, Set<object>>();
  const compare = (a: unknown, b: unknown): boolean => {
    if (Object.is(a, b) || (typeof a === 'function' && typeof b === 'function')) return true;
    if (!isObject(a) || !isObject(b) || 'uuid' in a || Array.isArray(a) !== Array.isArray(b)) return false;
    const partners = compared.get(a) ?? new Set();
    if (partners.has(b)) return true;
    compared.set(a, partners.add(b));
    if (ArrayBuffer.isView(a)) return ArrayBuffer.isView(b) && haveSameBytes(a, b);
    return Object.keys({ ...a, ...b }).every((key) => compare(a[key], b[key]));
  };
  return compare(first, second);
}

/** Returns the same object on each render until the content of `value` changes, so that an effect can depend on it. */
export function useSameValue<Value>(value: Value): Value {
  const [kept, keep] = useState(value);
  if (isSameValue(kept, value)) return kept;
  keep(value);
  return value;
}
