import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { preview } from 'vite';
import { expect } from 'vitest';
import webpack from 'webpack';
import { ADDRESS, handleOf } from '../browser/servers.js';
import { describeInChromium } from '../browser/suite.js';
import { game, install, scratch } from './installed.js';
import { testMainJob, testOwnWorker } from './pages.js';

const outDir = join(scratch, 'webpack');

async function buildAndServe() {
  await install();
  const settings = { mode: 'production', context: game, entry: './page.js', output: { path: outDir } };
  const { errors, warnings } = (await promisify(webpack)(settings)).compilation;
  // webpack gives advice on caching, and on any file over 244 KiB, which three.js alone is.
  const complaints = [...errors, ...warnings].filter(
    ({ message }) => !/^(webpack performance rec|\w+ size limit)/.test(message),
  );
  expect(complaints.map(({ message }) => message)).toEqual([]);

  cpSync(join(game, 'public'), outDir, { recursive: true });
  const page = readFileSync(join(game, 'index.html'), 'utf8');
  writeFileSync(join(outDir, 'index.html'), page.replace('type="module" src="./page.js"', 'src="main.js"'));
  return handleOf(await preview({ configFile: false, root: game, build: { outDir }, preview: ADDRESS }));
}

describeInChromium('a webpack build', buildAndServe, (site) => {
  testMainJob(site);
  testOwnWorker(site);
});
