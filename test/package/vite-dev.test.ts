import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createServer } from 'vite';
import { describe } from 'vitest';
import { ADDRESS, handleOf } from '../browser/servers.js';
import { describeInChromium } from '../browser/suite.js';
import { game, install } from './installed.js';
import { testMounting } from './mounting.js';
import { testMainJob, testOwnWorker } from './pages.js';
import { samplesOf } from './samples.js';

async function serve() {
  await install();
  const hook = samplesOf('docs/guides/deploying.md').find(({ code }) => code.includes('function useTerrain'));
  writeFileSync(join(game, 'use-terrain.ts'), hook.code);
  const server = await createServer({ configFile: false, root: game, logLevel: 'error', server: ADDRESS });
  return handleOf(await server.listen());
}

describeInChromium("Vite's development server", serve, (site) => {
  testMainJob(site);
  // Here because React mounts twice only in development.
  describe('mounting again at once', () => testMounting(site));
  // Last, as Vite finds karst/worker only when the worker starts, and then reloads every page.
  testOwnWorker(site, 1);
});
