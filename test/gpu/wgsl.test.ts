// The other tests run on Dawn alone. These are things that it accepts, and that other implementations need not.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const sources = readdirSync('wgsl', { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.wgsl'))
  .map((path) => [path, readFileSync(`wgsl/${path}`, 'utf8').replaceAll(/\/\*.*?\*\/|\/\/[^\n]*/gs, '')]);

test.each([
  ['uses a name that wgpu, in Firefox and Deno, reserves', /\b(un)?signed\b/],
  [
    'ends a function in a loop, where wgpu wants a return',
    /^fn .* -> .*\n( .*\n|\n)*? {2}loop \{\n( {4}.*\n)* {2}\}\n\}/m,
  ],
  ['reaches through a pointer without `*`, which is an optional extension', /\b(\w+): ptr<.*\n( .*\n|\n)*? .*\b\1[.[]/],
])('no shader %s', (_, pattern) => {
  expect(sources.length).toBeGreaterThan(20);
  expect(sources.filter(([, code]) => pattern.test(code)).map(([path]) => path)).toEqual([]);
});
