import { readdirSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { openPage, waitFor } from '../browser/chromium.js';
import { changedShare, colorCount, MIDDLE, readImage } from '../browser/pixels.js';
import { describeInChromium } from '../browser/suite.js';
import { openQuarry } from './quarry.js';

const VIEWPORT = { width: 160, height: 120 };
const CENTRE = [VIEWPORT.width / 2, VIEWPORT.height / 2];

describeInChromium('the examples', 'demo', (site) => {
  /** The examples have no hooks for tests, so a line is added to each as it is served. */
  async function openExample(name, query = '') {
    const { page, problems } = await openPage(site.browser, 'about:blank', VIEWPORT);
    onTestFinished(() => page.close());
    await page.route(`**/examples/${name}/main.ts`, async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, body: `${await response.text()}\nwindow.example = { world, view, camera };` });
    });
    const crashed = new Promise((_, reject) => page.on('pageerror', reject));
    await Promise.race([
      crashed,
      page.goto(`${site.url}examples/${name}/${query}`).then(() => waitFor(page, () => window.example)),
    ]);

    /** No time passes in the frame, so only the terrain can change the picture. */
    async function look(label, revision, showsTerrain = true) {
      await waitFor(page, (wanted) => example.world.revision === wanted, revision);
      await page.evaluate(async (visible) => {
        const { world, view, camera } = example;
        view.update(camera);
        await world.idle();
        while (view.pending) view.update(camera);
        view.visible = visible;
        stepFrames(1, 0);
      }, showsTerrain);
      expect(problems).toEqual([]);
      return readImage(`example-${name}-${label}`, await page.screenshot({ style: 'p { display: none }' }));
    }

    const [bare, start] = [await look('bare', 0, false), await look('start', 0)];
    expect(changedShare(bare, start)).toBeGreaterThan(0.1);
    expect(colorCount(start)).toBeGreaterThan(colorCount(bare) + 100);
    return { page, look, start };
  }

  test.each([
    ['minimal', 'click'],
    ['own-terrain', 'dblclick'],
    ['rapier', 'click'],
  ])('%s draws terrain, and a %s digs', async (name, control) => {
    const { page, look, start } = await openExample(name);
    await page.mouse[control](...CENTRE);
    expect(changedShare(start, await look('dug', 1), MIDDLE)).toBeGreaterThan(0.05);
  });

  test('multiplayer digs and places a prop through the server, and agrees with it', async () => {
    const { world, server } = await openQuarry();
    const { page, look, start } = await openExample('multiplayer', `?port=${server.port}`);
    await page.mouse.click(...CENTRE);
    const dug = await look('dug', 1);
    expect(changedShare(start, dug, MIDDLE)).toBeGreaterThan(0.2);

    await page.keyboard.down('Shift');
    await page.mouse.click(40, 90);
    expect(changedShare(dug, await look('built', 2), [0, 0.5, 0.5, 1])).toBeGreaterThan(0.05);
    expect(await page.evaluate(() => example.world.checksum())).toBe(await world.checksum());

    await page.keyboard.up('Shift');
    await page.mouse.click(80, 30);
    await waitFor(page, () => document.querySelector('p').textContent === 'Too far.');
  });

  test('the index lists every example', async () => {
    const { page, problems } = await openPage(site.browser, `${site.url}examples/`);
    const folders = readdirSync('demo/examples').filter((name) => name !== 'index.html');
    expect((await page.locator('dt').allTextContents()).sort()).toEqual(folders.sort());
    const links = await page.locator('dt a').evaluateAll((all) => all.map((a) => [a.text, a.getAttribute('href')]));
    expect(links).toEqual(links.map(([name]) => [name, `./${name}/`]));
    expect(problems).toEqual([]);
  });
});
