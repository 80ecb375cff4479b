import { afterEach, beforeAll, expect } from 'vitest';
import { type Demo, openDemo, openWindow } from './demo-page.js';
import { describePictures, PICTURED } from './demo-pictures.js';
import { describeInChromium } from './suite.js';

describeInChromium('the demo', { bundle: 'demo' }, (site) => {
  let demo: Demo;

  beforeAll(async () => {
    demo = await openDemo(await openWindow(site.browser), `${site.url}?${PICTURED}`);
  });
  afterEach(() => expect(demo.problems.splice(0)).toEqual([]));

  describePictures('WebGPU', () => demo);
});
