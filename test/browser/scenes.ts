import { expect } from 'vitest';
import { openPage, waitFor } from './chromium.js';

/** Runs one of the scenes of page/main.ts in a page of its own, which must log no error or warning. */
export async function runScene(site, name, options) {
  const { page, problems } = await openPage(site.browser, site.url);
  try {
    await waitFor(page, () => window.scenes);
    const result = await page.evaluate(([scene, argument]) => scenes[scene](argument), [name, options]);
    expect(problems).toEqual([]);
    return result;
  } finally {
    await page.close();
  }
}
