import { openPage, waitFor } from './chromium.js';
import { readImage } from './pixels.js';

/** Above every terrain, so that nothing there depends on one. */
export const SKY = 4000;
/** The cheapest settings. */
export const CHEAP = `renderer=webgl2&quality=low&distance=32&camera=0,${SKY},0`;

/** A laptop's layout, in only 240 × 160 pixels. */
export const openWindow = (browser, options = {}) =>
  browser.newContext({ viewport: { width: 960, height: 640 }, deviceScaleFactor: 0.25, ...options });

/** Opens the demo and waits until it has started, or has said why it cannot. */
export async function openDemo(browser, url, viewport = undefined) {
  const { page, problems } = await openPage(browser, url, viewport);
  const started = () => waitFor(page, () => window.game || !document.getElementById('failure').hidden);
  await started();
  // Playwright starts to catch dialogs some time after it gets a listener, and a key press could open one first.
  page.on('filechooser', () => {});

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
    if (await page.isVisible('#invitation')) await page.mouse.click(width / 2, height / 2);
    await waitFor(page, () => document.getElementById('invitation').hidden);
  }

  async function freePointer() {
    await page.evaluate(() => document.exitPointerLock());
    await waitFor(page, () => !document.getElementById('invitation').hidden);
  }

  /** Each frame is a tenth of a second of game time. Streaming and drawing are nearly all of its cost, so it does neither. */
  const step = (frames = 1) =>
    page.evaluate((count) => {
      game.scenery.stream = game.scenery.draw = () => {};
      stepFrames(count);
      delete game.scenery.stream;
      delete game.scenery.draw;
    }, frames);

  /** A frame with every fade finished, and the clouds and waves held still. */
  const draw = () =>
    page.evaluate(() => {
      game.scenery.draw = game.scenery.draw.bind(game.scenery, Infinity);
      stepFrames(1);
      delete game.scenery.draw;
    });

  /** Acts take turns, and a dig waits for the physics to load. */
  const editsBegun = () => page.evaluate(() => game.history.idle());

  /** Waits for every edit, and then takes one frame. */
  async function finishEdits() {
    await editsBegun();
    await page.evaluate(() => (game.server ? game.world.flush() : game.world.checksum()));
    await step();
  }

  /** Waits for every edit and chunk, and then takes one frame. */
  async function settle(frame = step) {
    await editsBegun();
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

  const place = (eye, { yaw = 0, pitch = 0, flying = true } = {}) =>
    page.evaluate((to) => game.player.enter(game.world, game.preset, to), { pose: { eye, yaw, pitch }, flying });

  /** Builds a new slab of rock in the sky, under snow or another `cover`, and puts the eye that high over it, looking down. */
  let plots = 0;
  async function overNewPlot(height, { cover = 2, thickness = 26, ...stance } = {}) {
    const top = { x: -400 * ++plots, y: SKY, z: 0 };
    await page.evaluate(
      ([at, material, thickness]) => {
        const box = (depth) => ({
          type: 'box',
          center: { ...at, y: at.y - depth / 2 },
          size: { x: 60, y: depth, z: 44 },
        });
        const layers = [
          { type: 'build', shape: box(1), material },
          { type: 'build', shape: box(thickness), material: 0 },
        ];
        return game.world.edit(layers, { undo: false }).then(() => null);
      },
      [top, cover, thickness],
    );
    await place({ ...top, y: SKY + height }, { pitch: -90, ...stance });
    await step();
    return top;
  }

  /** The brush's preview shows in every picture of ground within reach, unless it is hidden. */
  const showPreview = (visible) =>
    page.evaluate((to) => Object.assign(game.brush.preview.material, to) && null, { visible });

  /** Holds a mouse button for that many frames. */
  async function stroke(button = 'left', frames = 0) {
    await lockPointer();
    await page.mouse.down({ button });
    for (let frame = 0; frame < frames; frame++) await finishEdits();
    await page.mouse.up({ button });
    await finishEdits();
  }

  async function press(...keys) {
    for (const key of keys) await page.keyboard.press(key);
  }

  /** Away from the player, by that many notches. Chromium divides what it is given by the pixel ratio. */
  const scroll = async (notches) => page.mouse.wheel(0, -100 * notches * (await page.evaluate(() => devicePixelRatio)));

  const pose = () => page.evaluate(() => game.player.pose);

  /** How far the eye goes in that many frames. */
  async function travel(frames) {
    const from = (await pose()).eye;
    await step(frames);
    const to = (await pose()).eye;
    return { x: to.x - from.x, y: to.y - from.y, z: to.z - from.z };
  }

  /** The names on the pressed buttons in an element, after a frame. */
  async function pressedIn(id) {
    await step();
    const buttons = page.locator(`#${id} [aria-pressed=true]`);
    return buttons.evaluateAll((all) => all.map((each) => each.ariaLabel ?? each.textContent.replace(/\d$/, '')));
  }

  return {
    ...{ page, problems, reload, step, draw, finishEdits, settle, picture, place, overNewPlot },
    ...{ lockPointer, freePointer, showPreview, stroke, press, scroll, text, noticeAfter, pose, travel, pressedIn },
    revision: () => page.evaluate(() => game.world.revision),
    checksum: () => page.evaluate(() => game.world.checksum()),
    aim: () => page.evaluate(() => game.world.raycast(game.player.gaze)),
    densityAt: (point) => page.evaluate((at) => game.world.densityAt(at), point),
  };
}

export type Demo = Awaited<ReturnType<typeof openDemo>>;

/** Drags files and folders from the disk onto the page, as a file manager does. */
export async function dropPaths(page, files) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await session.send('Input.dispatchDragEvent', { type, x: 100, y: 100, data });
  }
  await session.detach();
}

/** Runs in the page. Names the panels and thumb controls that meet, or leave the window, or cover its middle, and names that touch. */
export function layoutFaults() {
  const parts = [...document.querySelectorAll('.panel, #stick, #actions > *')];
  const boxes = parts.filter((part) => part.checkVisibility()).map((part) => [part.id, part.getBoundingClientRect()]);
  const outside = boxes.filter(
    ([, { left, top, right, bottom }]) => Math.min(left, top, innerWidth - right, innerHeight - bottom) < 0,
  );
  boxes.push(['middle', new DOMRect(innerWidth * 0.35, innerHeight / 2 - 30, innerWidth * 0.3, 60)]);
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const names = [...document.querySelectorAll('#tools span, #material-list .name')].filter((name) =>
    name.checkVisibility(),
  );
  const crowded = names.filter((name) => {
    const [a, b] = [name, name.parentElement.nextElementSibling?.querySelector('span:not(.swatch)')].map((each) =>
      each?.getBoundingClientRect(),
    );
    return a.top === b?.top && b.left - a.right < 4;
  });
  return [
    ...crowded.map((name) => `${name.textContent} crowded`),
    ...outside.map(([id]) => `${id} outside`),
    ...boxes.flatMap(([id, a], i) => boxes.slice(0, i).flatMap(([to, b]) => (meet(a, b) ? [`${id} ${to}`] : []))),
  ];
}
