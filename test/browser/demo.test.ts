import type { Vec3 } from 'karst';
import type { Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { waitFor } from './chromium.js';
import { openDemo } from './demo-page.js';
import { changedShare, colorCount, MIDDLE, shareOf } from './pixels.js';
import { describeInChromium } from './suite.js';

const CUBE = `v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1
f 1 4 3 2\nf 5 6 7 8\nf 1 2 6 5\nf 4 8 7 3\nf 1 5 8 4\nf 2 3 7 6\n`;
const CORNER = [0, 0, 0.1, 0.2];
/** Metres between the eye and the ground, when the player hovers. */
const HOVER = 30;
/** From lower than a prop is long, it would be stamped ahead. */
const STAMPING_HOVER = 42;

describeInChromium('the demo', { bundle: 'demo' }, (site) => {
  describe.each([
    ['webgpu', 'WebGPU'],
    ['webgl2', 'WebGL2'],
  ])('on %s', (renderer, rendererName) => {
    let demo: Awaited<ReturnType<typeof openDemo>>;
    let page: Page;
    let spawn: Vec3;
    const mouse = { x: 120, y: 80 };

    const picture = (name) => demo.picture(`demo-${renderer}-${name}`);
    const pose = () => page.evaluate(() => game.player.pose);
    const revision = () => page.evaluate(() => game.world.revision);
    const distanceToGround = () => page.evaluate(() => game.world.raycast(game.player.gaze).distance);
    const waitForNotice = (start) =>
      waitFor(page, (text) => document.getElementById('notice').textContent.startsWith(text), start);

    async function hold(keys, frames) {
      for (const key of keys) await page.keyboard.down(key);
      const from = (await pose()).eye;
      await demo.step(frames);
      for (const key of keys) await page.keyboard.up(key);
      const to = (await pose()).eye;
      return { x: to.x - from.x, y: to.y - from.y, z: to.z - from.z };
    }

    async function place(eye, flying, pitch) {
      await page.evaluate(
        (to) => {
          game.player.walker.moveTo({ ...to.eye, y: to.eye.y - 1.6 });
          Object.assign(game.player, { flying: to.flying, yaw: 0, pitch: to.pitch });
          game.brush.preview.material.visible = false;
        },
        { eye, flying, pitch },
      );
      await demo.step();
    }

    /** Looks straight down on fresh ground, which works whatever shape the terrain has there. */
    let plots = 0;
    async function hoverOverNewPlot(height = HOVER) {
      const origin = { x: spawn.x + 40 * ++plots, y: 3000, z: spawn.z };
      const ground = await page.evaluate((ray) => game.world.raycast(ray, { maxDistance: 6000 }).point, {
        origin,
        direction: { x: 0, y: -1, z: 0 },
      });
      await place({ ...ground, y: ground.y + height }, true, -90);
    }

    async function click(button) {
      await page.mouse.down({ button });
      await page.mouse.up({ button });
    }

    const drop = (name, text) =>
      page.evaluate(
        (file) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([file.text], file.name));
          document.querySelector('canvas').dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
        },
        { name, text },
      );

    beforeAll(async () => {
      demo = await openDemo(site.browser, `${site.url}?renderer=${renderer}&distance=100`);
      page = demo.page;
      expect(await demo.text('failure')).toBe('');
      // The run on the other renderer stored its edits, which must not show here.
      expect(await revision()).toBe(0);
      spawn = (await pose()).eye;
      await page.mouse.click(mouse.x, mouse.y);
      await waitFor(page, () => document.getElementById('invitation').hidden);
    });
    afterEach(() => expect(demo.problems.splice(0)).toEqual([]));
    afterAll(() => page?.close());

    test('it starts on the ground under a blue sky, and the HUD reports on it', async () => {
      const start = await picture('start');
      expect(shareOf(start, ([r, , b]) => b > r + 10, [0, 0, 1, 0.4])).toBeGreaterThan(0.25);
      expect(colorCount(start, [0, 0.85, 1, 1])).toBeGreaterThan(200);
      expect(await demo.text('triangles')).toMatch(/^\d+,\d{3}$/);
      await demo.step(3);
      expect(await page.evaluate(() => game.player.walker.grounded)).toBe(true);
      // The click that locked the pointer must not dig.
      expect(await revision()).toBe(0);
      expect(await demo.text('renderer')).toBe(rendererName);
      expect(await demo.text('frame-time')).toMatch(/^\d+\.\d ms$/);
      await page.keyboard.press('h');
      expect(await page.isVisible('#controls')).toBe(false);
      await page.keyboard.press('h');
      expect(await page.isVisible('#controls')).toBe(true);
    });

    test('the HUD shows the progress of loading, until it is done', async () => {
      await page.evaluate(() => {
        const [loading, progress] = ['loading', 'progress'].map((id) => document.getElementById(id));
        window.bars = [];
        game.world.on('progress', () => bars.push(loading.hidden ? 'hidden' : progress.value));
      });
      await hoverOverNewPlot();
      await demo.settle();
      const bars = await page.evaluate(() => window.bars);
      expect(bars.some((bar) => bar < 1)).toBe(true);
      expect(bars.at(-1)).toBe('hidden');
    });

    test('W, A, S and D walk, Shift sprints, Space jumps and F flies', async () => {
      await place(spawn, false, -30);
      const before = await picture('before-walk');
      const walked = await hold(['w'], 2);
      expect(walked.z).toBeLessThan(-0.6);
      expect(changedShare(before, await picture('after-walk'), undefined, 6)).toBeGreaterThan(0.1);
      expect((await hold(['s', 'Shift'], 2)).z).toBeGreaterThan(-1.6 * walked.z);
      expect((await hold(['d'], 1)).x).toBeGreaterThan(0.3);
      expect((await hold(['a'], 1)).x).toBeLessThan(-0.3);
      expect((await hold(['Space'], 2)).y).toBeGreaterThan(0.4);

      await page.keyboard.press('f');
      expect((await hold(['Space'], 2)).y).toBeCloseTo(6, 1);
      expect((await hold([], 1)).y).toBe(0);
      expect((await hold(['c'], 1)).y).toBeCloseTo(-3, 1);
      await page.keyboard.press('f');
      expect((await hold([], 3)).y).toBeLessThan(-0.2);
    });

    test('the mouse turns the camera, and P puts the view in the URL', async () => {
      await place({ x: 10, y: 1500, z: -20 }, true, 0);
      await page.mouse.move(mouse.x + 100, mouse.y + 50);
      await waitFor(page, () => game.player.pose.yaw !== 0);
      expect(await pose()).toMatchObject({ yaw: -12, pitch: -6 });
      await page.keyboard.press('p');
      expect(await page.evaluate(() => location.search)).toContain('seed=1&camera=10,1500,-20,-12,-6');
    });

    test('a click with no ground in reach says so', async () => {
      await place({ x: 0, y: 5000, z: 0 }, true, 0);
      await click('left');
      expect(await demo.text('notice')).toBe('Aim at ground within 200 m');
    });

    test.each([
      ['left', 'digs', 1],
      ['right', 'builds', -1],
    ])('the %s button %s, and goes on while it is held', async (button, name, sign) => {
      await hoverOverNewPlot();
      const before = await picture(`before-${name}`);
      const first = await revision();
      await click(button);
      const after = await picture(name);
      expect(await revision()).toBe(first + 1);
      expect(sign * ((await distanceToGround()) - HOVER)).toBeGreaterThan(2.5);
      expect(changedShare(before, after, MIDDLE)).toBeGreaterThan(0.15);
      expect(changedShare(before, after, CORNER)).toBe(0);

      await page.mouse.down({ button });
      for (let frame = 0; frame < 7; frame++) await demo.settle();
      await page.mouse.up({ button });
      await demo.settle();
      const last = await revision();
      expect(last).toBeGreaterThanOrEqual(first + 4);
      expect(sign * ((await distanceToGround()) - HOVER)).toBeGreaterThan(10);
      await demo.step(2);
      await demo.settle();
      expect(await revision()).toBe(last);
    });

    test('the wheel sizes the brush, and the preview shows it', async () => {
      await hoverOverNewPlot();
      const bare = await picture('no-preview');
      await page.evaluate(() => Object.assign(game.brush.preview.material, { visible: true }) && null);
      const small = changedShare(bare, await picture('small-preview'));
      await page.mouse.wheel(0, -400);
      await waitFor(page, () => game.brush.radius > 6);
      const large = await picture('large-preview');
      expect(small).toBeGreaterThan(0.003);
      expect(changedShare(bare, large)).toBeGreaterThan(2.5 * small);
      expect(changedShare(bare, large, CORNER)).toBe(0);

      await click('left');
      await demo.settle();
      expect((await distanceToGround()) - HOVER).toBeGreaterThan(6);
      await page.mouse.wheel(0, 400);
      await waitFor(page, () => game.brush.radius < 3.1);
    });

    async function expectStamp(name, act) {
      await hoverOverNewPlot(STAMPING_HOVER);
      const before = await picture('before-stamp');
      await act();
      await waitForNotice(`Stamped ${name}`);
      const after = await picture(`stamp-${name.replaceAll(/\W/g, '')}`);
      expect(STAMPING_HOVER - (await distanceToGround())).toBeGreaterThan(6);
      expect(changedShare(before, after, [0.35, 0.3, 0.65, 0.7])).toBeGreaterThan(0.2);
    }

    test('E stamps the bunny, and after Q the teapot', async () => {
      await expectStamp('bunny', () => page.keyboard.press('e'));
      await page.keyboard.press('q');
      await expectStamp('teapot', () => page.keyboard.press('e'));
    });

    test('E stamps a dropped OBJ, a bad one shows its error, and names stay text', async () => {
      await expectStamp('<b>cube.obj', async () => {
        await drop('<b>cube.obj', CUBE);
        await page.keyboard.press('e');
      });
      const stamped = await revision();
      await drop('<img src=x>.obj', 'v 0 0 0\nv 1 0 0\nf 1 2 9\n');
      await waitForNotice('Could not load the model. <img src=x>.obj');
      expect(await demo.text('notice')).toMatch(/line 3/i);
      await demo.step(3);
      expect(await demo.text('prop')).toBe('<b>cube.obj');
      expect(await page.locator('b, img').count()).toBe(0);
      expect(await revision()).toBe(stamped);
    });

    test('L colours the LODs and G draws wires, until they are pressed again', async () => {
      await place(spawn, true, -60);
      const plain = await picture('plain');
      const isRed = ([r, g, b]) => r > 1.5 * g && r > 1.5 * b;
      await page.keyboard.press('l');
      expect(shareOf(await picture('lods'), isRed)).toBeGreaterThan(0.9);
      await page.keyboard.press('g');
      const wires = shareOf(await picture('wires'), ([r, , b]) => r > b);
      expect(wires).toBeGreaterThan(0.005);
      expect(wires).toBeLessThan(0.5);
      await page.keyboard.press('l');
      await page.keyboard.press('g');
      expect(changedShare(plain, await picture('plain-again'))).toBe(0);
    });
  });
});
