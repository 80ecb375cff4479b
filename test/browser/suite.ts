// Suites that run in a browser.
import { afterAll, describe, test } from 'vitest';
import { serveBuild } from './builds.js';
import { findChromium, launch, SOFTWARE_GPU, WEBGL_ONLY } from './launch.js';
import { serve } from './servers.js';

/** A suite that needs a program. If `isFound` is false, it is skipped with the message `missing`, or fails if CI is true. */
export function describeIfFound(name, isFound, missing, define) {
  if (!isFound && process.env.CI === 'true') {
    return test(name, () => {
      throw new Error(missing);
    });
  }
  if (!isFound) process.stderr.write(`Skipping the browser tests of ${name}. ${missing}\n`);
  describe.skipIf(!isFound)(name, define);
}

/**
 * Each of Vitest's processes keeps one Chromium for each set of flags, and its suites use that in turn. Suites that run
 * at the same time cannot share one, since a browser has only one pointer lock.
 */
const withBrowsers = test.extend({
  browsers: [
    // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's dependencies from this pattern.
    async ({}, use) => {
      const browsers = new Map();
      await use(browsers);
      await Promise.all([...browsers.values()].map((browser) => browser.close()));
    },
    { scope: 'worker' },
  ],
});

/**
 * A suite with a browser and a server in `site.browser` and `site.url`. `source` is a folder for Vite's development
 * server, `{ bundle: folder }`, or a function that starts a server. `flags` replace those that give the browser a
 * software GPU.
 */
export function describeInChromium(name, source, define, flags = SOFTWARE_GPU) {
  const missing = 'Chromium was not found. Put it on the PATH, or set KARST_CHROMIUM to its executable.';
  describeIfFound(name, findChromium(), missing, () => {
    const site = { browser: undefined, url: '' };
    let server: Awaited<ReturnType<typeof serve>>;
    withBrowsers.beforeAll(async ({ browsers }) => {
      if (typeof source === 'function') server = await source();
      else server = await (source.bundle ? serveBuild(source.bundle) : serve(source, name.replaceAll(/\W+/g, '-')));
      site.url = server.url;
      if (!browsers.get(flags)?.isConnected()) browsers.set(flags, await launch(flags));
      site.browser = browsers.get(flags);
    });
    afterAll(async () => {
      // A context holds all the pages and storage of a suite, so the next suite finds nothing of this one.
      await Promise.all(site.browser?.contexts().map((context) => context.close()) ?? []);
      await server?.close();
    });
    define(site);
  });
}

/** For tests that need no WebGPU, or need it to be missing. */
export const describeWithWebGl = (name, source, define) => describeInChromium(name, source, define, WEBGL_ONLY);
