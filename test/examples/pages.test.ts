import { readdirSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { openPage, waitFor } from '../browser/chromium.js';
import { changedShare, colorCount, MIDDLE, readImage } from '../browser/pixels.js';
import { describeInChromium } from '../browser/suite.js';
import { at } from '../support/worlds.js';
import { LONG, openQuarry, until } from './quarry.js';

const VIEWPORT = { width: 160, height: 120 };
const CENTRE = [VIEWPORT.width / 2, VIEWPORT.height / 2];

describeInChromium('the examples', 'demo', (site) => {
  /** The examples have no hooks for tests, so a line is added to each as it is served. */
  async function openExample(name, query = '') {
    const { page, problems } = await openPage(site.browser, 'about:blank', VIEWPORT);
    onTestFinished(() => page.close());
    await page.route(`**/examples/${name}/main.ts`, async (route) => {
      const response = await route.fetch();
      const names = `world, view, camera, ${name === 'multiplayer' ? 'game, destruction, flashes' : ''}`;
      await route.fulfill({ response, body: `${await response.text()}\nwindow.example = { ${names} };` });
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

  test('multiplayer shows another player, and walks, digs, builds, undoes and blasts on the server', LONG, async () => {
    const { url, join, worldOf } = await openQuarry();
    const other = await join();
    other.move(at(0, 0, 20), 0);
    const world = await worldOf();
    const { page, look, start } = await openExample('multiplayer', `?server=${url}`);
    const untilText = (id, text) =>
      waitFor(page, ([id, text]) => stepFrames(1, 0) ?? document.getElementById(id).textContent.includes(text), [
        id,
        text,
      ]);
    await untilText('status', 'Players: 2');

    const { x, z } = await page.evaluate(() => example.game.start.position);
    other.move(at(x, 0, z - 3), 0);
    await waitFor(page, () => example.game.others[0].position.z < 0);
    await page.evaluate(() => stepFrames(4));
    expect(changedShare(start, await look('met', 0), MIDDLE)).toBeGreaterThan(0.1);
    other.move(at(0, 0, 20), 0);

    await page.mouse.click(...CENTRE);
    await waitFor(page, () => document.pointerLockElement);
    await page.evaluate(() =>
      document.pointerLockElement.dispatchEvent(new MouseEvent('mousemove', { movementY: 300 })),
    );
    await page.mouse.down().then(() => page.mouse.up());
    await untilText('notice', 'does not allow');

    await page.keyboard.down('KeyW');
    await page.evaluate(() => stepFrames(15));
    await page.keyboard.up('KeyW');
    await until(() => other.others[0].position.z < z - 8);
    const walked = await look('walked', 0);
    await page.mouse.down().then(() => page.mouse.up());
    const dug = await look('dug', 1);
    expect(changedShare(walked, dug, MIDDLE)).toBeGreaterThan(0.2);
    expect(world.densityAt(at(x, -1, z - 11.3))).toBeGreaterThan(0);
    const checksum = await world.checksum();

    await page.mouse.down({ button: 'right' }).then(() => page.mouse.up({ button: 'right' }));
    expect(changedShare(dug, await look('built', 2), MIDDLE)).toBeGreaterThan(0.2);
    await page.keyboard.press('KeyZ');
    await look('undone', 3);
    expect(await world.checksum()).toBe(checksum);

    await page.keyboard.press('KeyE');
    await waitFor(page, () => example.flashes.children.length > 0 || void stepFrames(1, 20));
    await waitFor(page, () => [...example.destruction.pieces()].length > 0 || void stepFrames(1, 20));
    expect(world.revision).toBeGreaterThan(3);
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
