// The Babylon.js example, against karst's own rays: a mirrored world, or one that is inside out, would not match them.
import { expect, test } from 'vitest';
import { openPage, waitFor } from '../browser/chromium.js';
import { changedShare, readImage } from '../browser/pixels.js';
import { describeWithWebGl } from '../browser/suite.js';

const [WIDTH, HEIGHT] = [160, 120];
const SKY = [173, 217, 230];

/** Runs in the page: whether the ray through each pixel hits the ground, for a right-handed camera with y up. */
function castRays(pixels) {
  const { world, camera, engine } = example;
  const ahead = camera.getTarget().subtract(camera.position).normalize();
  const reach = (2 * Math.tan(camera.fov / 2)) / engine.getRenderHeight();
  return pixels.map(([column, row]) => {
    const right = (column + 0.5 - engine.getRenderWidth() / 2) * reach;
    const up = (engine.getRenderHeight() / 2 - row - 0.5) * reach;
    const direction = { x: ahead.x - right * ahead.z, y: up, z: ahead.z + right * ahead.x };
    return world.raycast({ origin: camera.position, direction }, { maxDistance: 3000 }) !== null;
  });
}

describeWithWebGl('the Babylon.js example', 'demo', (site) => {
  test('draws the ground where rays hit it, and a click digs there', async () => {
    const { page, problems } = await openPage(site.browser, 'about:blank', { width: WIDTH, height: HEIGHT });
    await page.route('**/examples/babylon/main.ts', async (route) => {
      const response = await route.fetch();
      const hook = 'window.example = { world, camera, engine, scene };';
      await route.fulfill({ response, body: `${await response.text()}\n${hook}` });
    });
    await page.goto(`${site.url}examples/babylon/`);
    await waitFor(page, () => window.example);
    async function look(label, revision) {
      await waitFor(page, (wanted) => example.world.revision === wanted, revision);
      await page.evaluate(() => example.world.idle());
      await waitFor(page, () => example.scene.isReady());
      await page.evaluate(() => stepFrames(1));
      return readImage(`example-babylon-${label}`, await page.screenshot({ style: 'p { display: none }' }));
    }

    const start = await look('start', 0);
    const pixels = Array.from({ length: 300 }, (_, i) => [4 + 8 * (i % 20), 4 + 8 * Math.floor(i / 20)]);
    const hits = await page.evaluate(castRays, pixels);
    const isSky = ([x, y]) => SKY.every((part, i) => Math.abs(start.data[4 * (y * WIDTH + x) + i] - part) < 3);
    expect(hits.filter((hit) => !hit).length).toBeGreaterThan(30);
    expect(pixels.filter((pixel, i) => isSky(pixel) === hits[i]).length).toBeLessThan(6);

    await page.mouse.click(0.25 * WIDTH, 0.85 * HEIGHT);
    const dug = await look('dug', 1);
    expect(changedShare(start, dug, [0.2, 0.8, 0.3, 0.9])).toBeGreaterThan(0.1);
    expect(changedShare(start, dug, [0.6, 0, 1, 1])).toBe(0);
    const [meshes, chunks] = await page.evaluate(() => [
      example.scene.meshes.length,
      [...example.world.chunks()].length,
    ]);
    expect(meshes).toBe(chunks);
    expect(problems).toEqual([]);
  });
});
