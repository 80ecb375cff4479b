import { afterAll, beforeAll, describe, test } from 'vitest';
import { findChromium, launch, serve } from './chromium.js';

const MISSING = 'Chromium was not found. Put it on the PATH, or set KARST_CHROMIUM to its executable.';

/**
 * A suite with a browser and a server for `folder`, in `site.browser` and `site.url`. Without Chromium it is skipped,
 * or fails if CI is true.
 */
export function describeInChromium(name, folder, define) {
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
      server = await serve(folder, name.replaceAll(/\W+/g, '-'));
      site.url = server.url;
      site.browser = await launch();
    });
    afterAll(async () => {
      await site.browser?.close();
      await server?.close();
    });
    define(site);
  });
}
