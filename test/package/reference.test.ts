import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as karst from 'karst';
import { expect, test } from 'vitest';
import { manifest, root, run, scratch, tool } from './installed.js';

test('the API reference is generated without warnings, for every entry point', async () => {
  const json = join(scratch, 'reference.json');
  // A warning makes TypeDoc fail.
  await run(tool('typedoc'), ['--html', join(scratch, 'reference'), '--json', json], root);
  const modules = JSON.parse(readFileSync(json, 'utf8')).children;
  const entries = Object.keys(manifest.exports).filter((entry) => entry !== './package.json');
  expect(modules.map(({ name }) => name).sort()).toEqual(entries.map((entry) => entry.replace('.', 'karst')).sort());
  const core = modules.find(({ name }) => name === 'karst').children.map(({ name }) => name);
  expect(core).toEqual(expect.arrayContaining(Object.keys(karst)));
});
