// Many tests rest on `expectSound`, so it is tested too.
import { expect, test } from 'vitest';
import { expectSound } from './surface.js';
import { asteroid, look, ORIGIN, openWorld } from './worlds.js';

test('a triangle that is missing, doubled or turned over leaves a surface unsound', async () => {
  const [chunk, ...others] = await look(await openWorld(asteroid(8)), ORIGIN, 40);
  const [a, b, c, ...rest] = chunk.indices;
  const check = (corners) => () => expectSound([{ ...chunk, indices: [...corners, ...rest] }, ...others]);
  expect(check([a, b, c])).not.toThrow();
  expect(check([])).toThrow('open edges');
  expect(check([a, b, c, a, b, c])).toThrow('open edges');
  expect(check([a, c, b])).toThrow('open edges');
});
