import { openPage, waitFor } from './chromium.js';
import { readImage } from './pixels.js';

/** Opens the demo and waits until it has started, or has said why it cannot. */
export async function openDemo(browser, url, viewport = undefined) {
  const { page, problems } = await openPage(browser, url, viewport);
  await waitFor(page, () => window.game || !document.getElementById('failure').hidden);

  /** Each frame is a tenth of a second of game time. */
  const step = (frames = 1) => page.evaluate((count) => stepFrames(count), frames);

  /** Waits for every edit and chunk without drawing, as drawing is slow, and then draws one frame. */
  const settle = () =>
    page.evaluate(async () => {
      game.view.update(game.camera);
      await game.world.idle();
      while (game.view.pending) game.view.update(game.camera);
      stepFrames(1);
    });

  /** Settles, and saves the window as test/output/NAME.png. */
  async function picture(name, { hud = false } = {}) {
    await settle();
    return readImage(name, await page.screenshot({ style: hud ? '' : '#overlay { display: none }' }));
  }

  return { page, problems, step, settle, picture, text: (id) => page.textContent(`#${id}`) };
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
