import { resolveObjectURL } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { spawnWorker } from '../../src/base/threads/platform.js';

afterEach(() => void vi.unstubAllGlobals());

test.each([
  ['module', { Deno: {} }],
  ['classic', {}],
])('a web worker is of the type %s where there is %j', async (type, globals) => {
  const Worker = vi.fn();
  for (const [name, value] of Object.entries({ Worker, ...globals })) vi.stubGlobal(name, value);
  spawnWorker('postMessage(1)');
  const [[url, options]] = Worker.mock.calls;
  expect([await resolveObjectURL(url).text(), options]).toEqual(['postMessage(1)', { type }]);
});

test('`engines` admits only versions of Node that have process.getBuiltinModule', () => {
  const { engines } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
  // Node's documentation: added in 22.3.0 and 20.16.0.
  for (const range of engines.node.split(' || ')) {
    const [, kind, major, minor] = range.match(/^(\^|>=)(\d+)\.(\d+)$/);
    const version = 1000 * Number(major) + Number(minor);
    expect(version >= 22_003 || (kind === '^' && major === '20' && version >= 20_016), range).toBe(true);
  }
});
