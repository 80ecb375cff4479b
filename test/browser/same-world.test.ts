import { expect, test } from 'vitest';
import { fingerprint } from './page/fingerprint.js';
import { useScenes } from './scenes.js';
import { describeInChromium } from './suite.js';

describeInChromium('the same world', { bundle: 'test/browser/page' }, (site) => {
  const runScene = useScenes(site);

  test.each([
    { seed: 7, x: 100.5, z: -40.25 },
    { seed: 8, x: 6e6, z: -6e6 },
  ])('Chromium and Node agree bit for bit on chunks and queries (seed $seed, x $x)', async (place) => {
    const inChromium = await runScene('fingerprint', { ...place, workers: 2 });
    const inNode = await fingerprint({ ...place, workers: 0 });
    expect(inNode.chunks.length).toBeGreaterThan(100);
    expect(new Set(inNode.densities).size).toBeGreaterThan(50);
    expect(inNode.hits.filter(Boolean).length).toBeGreaterThan(150);
    expect(inChromium).toEqual(inNode);
  });
});
