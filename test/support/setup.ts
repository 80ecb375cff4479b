// Runs before each test file.
import { expect } from 'vitest';

const bytesOf = ({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength);

/**
 * `toEqual` walks a typed array element by element, which takes seconds for a mesh or a save. Arrays of one type with
 * the same bytes are equal, so this says so at once. It leaves every other case to Vitest.
 */
function haveSameBytes(a, b) {
  const areAlike = ArrayBuffer.isView(a) && ArrayBuffer.isView(b) && a.constructor === b.constructor;
  return (areAlike && Buffer.compare(bytesOf(a), bytesOf(b)) === 0) || undefined;
}

expect.addEqualityTesters([haveSameBytes]);
