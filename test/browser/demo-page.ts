import { openPage, waitFor } from './chromium.js';
import { readImage } from './pixels.js';

/** Opens the demo and waits until it has started, or has said why it cannot. */
export async function openDemo(browser, url, viewport = undefined) {
  const { page, problems } = await openPage(browser, url, viewport);
  const started = () => waitFor(page, () => window.game || !document.getElementById('failure').hidden);
  await started();

  /** At another address, if one is given. */
  async function reload(address = undefined) {
    await (address ? page.goto(address) : page.reload());
    await started();
  }

  const text = (id) => page.textContent(`#${id}`);

  /** Acts, and returns the first notice after that which is not of work still under way. */
  async function noticeAfter(act) {
    await page.evaluate(() => document.getElementById('notice').replaceChildren());
    await act();
    await waitFor(page, () => /[^…]$/.test(document.getElementById('notice').textContent));
    return text('notice');
  }

  async function lockPointer() {
    const { width, height } = page.viewportSize();
    await page.mouse.click(width / 2, height / 2);
    await waitFor(page, () => document.getElementById('invitation').hidden);
  }

  /** Each frame is a tenth of a second of game time. Drawing is nearly all of its cost, so these are not drawn. */
  const step = (frames = 1) =>
    page.evaluate((count) => {
      game.scenery.draw = () => {};
      stepFrames(count);
      delete game.scenery.draw;
    }, frames);

  const draw = () => page.evaluate(() => stepFrames(1));

  /** Waits for every edit and chunk, and then takes one frame. */
  async function settle(frame = step) {
    await page.evaluate(async () => {
      game.scenery.stream();
      await game.world.idle();
      for (game.scenery.stream(); game.scenery.pending; game.scenery.stream())
        await new Promise((resolve) => setTimeout(resolve));
    });
    await frame();
  }

  /** Settles, and saves the window as test/output/NAME.png. */
  async function picture(name, { hud = false } = {}) {
    await settle(draw);
    return readImage(name, await page.screenshot({ style: hud ? '' : '#overlay { display: none }' }));
  }

  return { page, problems, step, draw, settle, picture, text, reload, noticeAfter, lockPointer };
}

/** Drags files and folders from the disk onto the page, as a file manager does. */
export async function dropPaths(page, files) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await session.send('Input.dispatchDragEvent', { type, x: 100, y: 100, data });
  }
  await session.detach();
}
