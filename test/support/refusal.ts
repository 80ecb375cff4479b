import { KarstError } from 'karst';
import { expect } from 'vitest';

export async function expectRefusal(call, code, cause) {
  const error = await (async () => call())().then(
    () => null,
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(KarstError);
  expect(error.code).toBe(code);
  expect(error.message).toContain(cause);
}
