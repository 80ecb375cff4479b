import { afterAll, beforeAll, describe, test } from 'vitest';
import { findChromium, launch, WEBGL_ONLY } from './chromium.js';
import { serve, serveBundle } from './servers.js';

const MISSING = 'Chromium was not found. Put it on the PATH, or set KARST_CHROMIUM to its executable.';

/**
 * A suite with a browser and a server in `site.browser` and `site.url`. `source` is a folder for Vite's development
 * server, `{ bundle: folder }`, or a function that starts a server. Without Chromium it is skipped, or fails if CI is
 * true. `flags` replace those that give the browser a software GPU.
 */
export function describeInChromium(name, source, define, flags = undefined) {
  if (!findChromium() && process.env.CI === 'true') {
    return test(name, () => {
      throw new Error(MISSING);
    });
  }
  if (!findChromium()) process.stderr.write(`Skipping the browser tests of ${name}. ${MISSING}\n`);

  describe.skipIf(!findChromium())(name, () => {
    const site = { browser: undefined, url: '' };
    let server: Awaited<ReturnType<typeof serve>>;
    beforeAll(async () => {
      const cacheName = name.replaceAll(/\W+/g, '-');
      if (typeof source === 'function') server = await source();
      else server = await (source.bundle ? serveBundle(source.bundle, cacheName) : serve(source, cacheName));
      site.url = server.url;
      site.browser = await launch(flags);
    });
    afterAll(async () => {
      await site.browser?.close();
      await server?.close();
    });
    define(site);
  });
}

/** For tests that need no WebGPU, or need it to be missing. */
export const describeWithWebGl = (name, source, define) => describeInChromium(name, source, define, WEBGL_ONLY);
