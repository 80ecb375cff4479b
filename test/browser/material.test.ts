import { expect, test } from 'vitest';
import { contrastAlong, readImage, shareOf } from './pixels.js';
import { useScenes } from './scenes.js';
import { describeInChromium } from './suite.js';

describeInChromium('the terrain material', { bundle: 'test/browser/page' }, (site) => {
  const runScene = useScenes(site);

  test.each(['webgpu', 'webgl2', 'classic'])("a game's images stand upright on a wall, on %s", async (renderer) => {
    const url = await runScene('drawOwnMaps', { renderer });
    const picture = readImage(`material-${renderer}-maps`, Buffer.from(url.split(',')[1], 'base64'));
    expect(shareOf(picture, ([r, , b]) => r > 2 * b, [0, 0.1, 1, 0.4])).toBe(1);
    expect(shareOf(picture, ([r, , b]) => b > 2 * r, [0, 0.6, 1, 0.9])).toBe(1);
    // In the sun the red is 143, and in the ambient light alone it is 101.
    expect(shareOf(picture, ([r]) => r > 125 && r < 160, [0, 0.1, 0.3, 0.4])).toBe(1);
    expect(shareOf(picture, ([r]) => r < 120, [0.7, 0.1, 1, 0.4])).toBe(1);
  });

  test.each(['webgl2', 'classic'])('it follows setMaterials, on %s', async (renderer) => {
    const [before, meanwhile, after] = (await runScene('drawNewMaterial', { renderer })).map((url, i) =>
      readImage(`material-${renderer}-new-${i}`, Buffer.from(url.split(',')[1], 'base64')),
    );
    // Rock has patches of lichen.
    const ground = [0, 0.85, 1, 1];
    expect(shareOf(before, ([r, g]) => g > 1.4 * r, ground)).toBeGreaterThan(0.7);
    for (const picture of [meanwhile, after])
      expect(shareOf(picture, ([r, g]) => r > 1.4 * g, ground)).toBeGreaterThan(0.7);
    expect(shareOf(after, ([r, , b]) => b > 1.4 * r, [0.45, 0.4, 0.55, 0.55])).toBeGreaterThan(0.7);
  });

  test('the texture does not run down the foot of a built ball in streaks', async () => {
    const url = await runScene('drawFootOfBall', { renderer: 'webgl2' });
    const picture = readImage('material-foot', Buffer.from(url.split(',')[1], 'base64'));
    const foot = [0.3, 0.42, 0.7, 0.58];
    expect(contrastAlong(picture, [0, 1], foot) / contrastAlong(picture, [1, 0], foot)).toBeGreaterThan(0.7);
  });
});
