// The one browser test of `npm test`.
import { expect, test } from 'vitest';
import { CHEAP, openDemo, openWindow } from './demo-page.js';
import { changedShare, MIDDLE } from './pixels.js';
import { describeWithWebGl } from './suite.js';

describeWithWebGl('the built demo', { bundle: 'demo' }, (site) => {
  test('starts, draws the ground, and shows a dig that a reload keeps', async () => {
    const demo = await openDemo(await openWindow(site.browser), `${site.url}?${CHEAP}`);
    expect(await demo.text('failure')).toBe('');
    await demo.showPreview(false);
    const top = await demo.overNewPlot(15);
    const before = await demo.picture('smoke-before');
    await demo.stroke();
    expect(changedShare(before, await demo.picture('smoke-dug'), MIDDLE)).toBeGreaterThan(0.15);

    await demo.reload();
    const densityBelow = (depth) => demo.densityAt({ ...top, y: top.y - depth });
    expect(await densityBelow(1)).toBeGreaterThan(0);
    expect(await densityBelow(10)).toBeLessThan(0);
    expect(demo.problems).toEqual([]);
  });
});
