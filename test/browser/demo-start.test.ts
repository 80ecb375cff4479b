import { expect, onTestFinished, test } from 'vitest';
import { launch } from './chromium.js';
import { openDemo } from './demo-page.js';
import { colorCount } from './pixels.js';
import { describeInChromium } from './suite.js';

describeInChromium("the demo's start", { bundle: 'demo' }, (site) => {
  async function open(query, browser = site.browser) {
    const demo = await openDemo(browser, `${site.url}?${query}`);
    onTestFinished(() => demo.page.close());
    return demo;
  }

  async function launchWith(flags) {
    const browser = await launch(flags);
    onTestFinished(() => browser.close());
    return browser;
  }

  test('the URL sets the seed and a camera that stays put', async () => {
    const demo = await open('seed=42&camera=6000000.5,1500,-30,45,-20&distance=64');
    await demo.step(2);
    await demo.draw();
    expect(await demo.page.evaluate(() => ({ seed: game.world.seed, ...game.player.pose }))).toEqual({
      seed: 42,
      eye: { x: 6000000.5, y: expect.closeTo(1500), z: -30 },
      yaw: 45,
      pitch: -20,
    });
    expect(demo.problems).toEqual([]);
  });

  test('a bad URL value gets a message, as text', async () => {
    const demo = await open('seed=<b>x</b>');
    expect(await demo.text('failure')).toMatch(/seed must be a whole number.*"<b>x<\/b>"/);
    expect(await demo.page.isVisible('#failure')).toBe(true);
  });

  test('without WebGPU it falls back to WebGL2, unless the URL asks for WebGPU', async () => {
    const browser = await launchWith(['--use-angle=swiftshader', '--enable-unsafe-swiftshader']);
    const demo = await open('distance=64', browser);
    expect(await demo.text('renderer')).toBe('WebGL2');
    expect(colorCount(await demo.picture('demo-fallback'), [0, 0.85, 1, 1])).toBeGreaterThan(200);
    expect(await (await open('renderer=webgpu', browser)).text('failure')).toMatch(/^WebGPU does not work/);
  });

  test('without any graphics API it says so', async () => {
    const demo = await open('', await launchWith(['--disable-gpu', '--disable-3d-apis']));
    expect(await demo.text('failure')).toMatch(/^Neither WebGPU nor WebGL2 works/);
    expect(await demo.page.isVisible('#failure')).toBe(true);
  });
});
