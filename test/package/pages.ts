// What every page that a bundler makes must do.
import { expect, test } from 'vitest';
import { openPage, waitFor } from '../browser/chromium.js';
import { game } from './installed.js';
import { expectMainJob } from './outcome.js';

export async function openGame(site, path = '') {
  const { page, problems } = await openPage(site.browser, site.url + path);
  expect(problems).toEqual([]);
  await waitFor(page, () => window.game);
  expect(await page.evaluate(() => [crossOriginIsolated, typeof SharedArrayBuffer])).toEqual([false, 'undefined']);
  return { page, problems };
}

export function testMainJob(site) {
  test('the main job runs, and karst/three takes in chunks', async () => {
    const { page, problems } = await openGame(site);
    await expectMainJob(await page.evaluate(() => window.game.mainJob(false)), game);
    expect(await page.evaluate(() => window.game.countViewsPages(false))).toBeGreaterThan(0);
    expect(problems).toEqual([]);
    await page.close();
  });
}

/** `reloads` is how often the server may load the page again. */
export function testOwnWorker(site, reloads = 0) {
  test("the game's own worker makes chunks", { retry: reloads }, async () => {
    const { page, problems } = await openGame(site);
    expect(await page.evaluate(() => window.game.countViewsPages(true))).toBeGreaterThan(0);
    expect(problems).toEqual([]);
  });
}
