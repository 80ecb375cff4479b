import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, vi } from 'vitest';

setFlagsFromString('--expose-gc');
const gc = runInNewContext('gc');

/** Forces collections until nothing is left behind these WeakRefs. */
export function expectCollected(references) {
  const attempt = () => {
    gc();
    expect(references.filter((reference) => reference.deref()).length, 'still held').toBe(0);
  };
  return vi.waitFor(attempt, { timeout: 5000 });
}
