import { describe, expect, test } from 'vitest';
import { changedShare, colorCount, MIDDLE, readImage, shareOf } from './pixels.js';
import { useScenes } from './scenes.js';
import { describeInChromium } from './suite.js';

/** 6,029 km, and a multiple of every chunk size, so that the LODs lie as they do at the origin. */
const FAR = 92 * 65_536;
const TOP = [0, 0, 1, 0.1];
const BOTTOM = [0, 0.4, 1, 1];

const isMagenta = ([r, g, b]) => r > g + 100 && b > g + 100;
const isGreen = ([r, g, b]) => g > 1.4 * r && g > 1.4 * b;
const isRed = ([r, g, b]) => r > 1.4 * g && r > 1.4 * b;
const isBlue = ([r, g, b]) => b > 1.4 * r && b > 1.4 * g;
const isGrey = (pixel) => Math.max(...pixel) < 1.3 * Math.min(...pixel);

describeInChromium('the view', { bundle: 'test/browser/page' }, (site) => {
  const runScene = useScenes(site);

  describe.each(['webgpu', 'webgl2', 'classic'])('on %s', (renderer) => {
    const run = (scene, options = {}) => runScene(scene, { renderer, ...options });
    const image = (name, url) => readImage(`view-${renderer}-${name}`, Buffer.from(url.split(',')[1], 'base64'));

    test('the stock material draws the ground and a dig, and dispose frees what was drawn', async () => {
      const result = await run('drawAndDig');
      const [before, dug, back] = ['before', 'dug', 'back'].map((name) => image(name, result[name]));
      expect(shareOf(before, isMagenta, TOP)).toBe(1);
      expect(shareOf(before, isGreen, BOTTOM)).toBe(1);
      expect(shareOf(dug, isGreen, BOTTOM)).toBe(1);
      expect(changedShare(before, dug, [0.5, 0.42, 0.6, 0.58])).toBeGreaterThan(0.3);
      expect(changedShare(dug, back, BOTTOM)).toBeLessThan(0.002);

      expect(result.loaded.geometries).toBeGreaterThan(result.empty.geometries);
      expect(result.disposed.geometries).toBe(result.empty.geometries);
      // The renderer keeps the lookup table that it made for lighting.
      expect(result.disposed.textures).toBeLessThanOrEqual(result.empty.textures + 1);
    });

    test("the triplanar material keeps each material's colour, and shows rock on steep grass", async () => {
      const picture = image('materials', await run('drawMaterials', { triplanar: true }));
      const grass = [0, 0, 0.25, 1];
      expect(shareOf(picture, isGreen, grass)).toBeGreaterThan(0.98);
      expect(colorCount(picture, grass)).toBeGreaterThan(200);
      expect(shareOf(picture, isRed, MIDDLE)).toBeGreaterThan(0.98);
      expect(shareOf(picture, isGrey, [0.8, 0, 1, 1])).toBeGreaterThan(0.98);
      expect(shareOf(picture, isBlue)).toBe(0);
    });

    test('no light flashes through while digging at the corner of eight chunks, with a worker delayed', async () => {
      const { frames, chunksSwapped, delayedMessages, withoutTerrain } = await run('digInSealedCave');
      expect(shareOf(image('cave-hidden', withoutTerrain), isMagenta)).toBe(1);
      expect(delayedMessages).toBeGreaterThan(0);
      expect(Math.max(...chunksSwapped)).toBeGreaterThanOrEqual(8);
      // Frames that are alike come back once: these are the cave at first and after each dig.
      expect(frames.length).toBeGreaterThanOrEqual(4);
      for (const [i, frame] of frames.entries()) expect(shareOf(image(`cave-${i}`, frame), isMagenta)).toBe(0);
    });

    test('a page that grows draws its old chunks and its new ones', async () => {
      const { small, grown } = await run('outgrowPage');
      expect([small.vertices < 65_536, grown.vertices > 65_536]).toEqual([true, true]);
      const [before, after] = [image('page-small', small.frame), image('page-grown', grown.frame)];
      const [distance, foreground] = [
        [0.3, 0.39, 0.7, 0.42],
        [0, 0.55, 1, 1],
      ];
      expect([shareOf(before, isGreen, distance), shareOf(after, isGreen, distance)]).toEqual([0, 1]);
      expect(changedShare(before, after, foreground)).toBe(0);
    });

    test.each(['stock', 'node'])('a fade mixes two layouts, with no hole and no new shader (%s)', async (kind) => {
      const result = await run('fadeInSealedCave', { nodes: kind === 'node' });
      const [before, halfWay, after] = ['before', 'halfWay', 'after'].map((name) =>
        image(`fade-${kind}-${name}`, result[name]),
      );
      const changed = changedShare(before, after);
      expect(changed).toBeGreaterThan(0.1);
      expect(changedShare(before, halfWay) / changed).toBeCloseTo(0.5, 1);
      // Each pixel is that of one layout or the other.
      expect(changedShare(before, halfWay) + changedShare(halfWay, after)).toBeCloseTo(changed, 3);

      expect(result.digging.map(({ pending }) => pending)).toEqual([true, true, true, false]);
      const frames = result.digging.map(({ frame }, i) => image(`fade-${kind}-dig-${i}`, frame));
      for (const frame of [before, halfWay, ...frames]) expect(shareOf(frame, isMagenta)).toBe(0);
      expect(result.shaders.atFirst).toBeGreaterThan(0);
      expect(result.shaders.atLast).toBe(result.shaders.atFirst);
    });

    test('6,000 km out, scatter is drawn steadily, goes with a dig, and builds no shader after its first frame', async () => {
      const { frames, shaders } = await run('scatterAndDig', { offset: FAR });
      const { bare, grown, crept, dug, undone, disposed } = Object.fromEntries(
        Object.entries(frames).map(([name, frame]) => [name, image(`scatter-${name}`, frame)]),
      );
      expect(shareOf(bare, isGreen) + shareOf(bare, isRed)).toBe(0);
      expect(shareOf(grown, isGreen)).toBeGreaterThan(0.1);
      expect(shareOf(grown, isRed)).toBeGreaterThan(0.05);
      // A step of 5 cm, where a float32 has steps of 50, moves the posts by a pixel or two.
      expect(changedShare(grown, crept, [0, 0.8, 1, 1])).toBeGreaterThan(0.02);
      expect(changedShare(grown, crept, [0, 0.8, 1, 1])).toBeLessThan(0.35);
      expect(shareOf(dug, isRed)).toBe(0);
      expect(changedShare(crept, undone)).toBeLessThan(0.002);
      expect(changedShare(bare, disposed)).toBeLessThan(0.002);
      expect(shaders.atLast).toBe(shaders.atFirst);
    });

    test('6,000 km out, a piece looks as the ground did, however it lies, and builds no shader', async () => {
      const { frames, ...counts } = await run('carryBoulder', { offset: FAR, triplanar: true });
      const [ground, loose, carried] = Object.entries(frames).map(([name, frame]) => image(`piece-${name}`, frame));
      expect(colorCount(ground, MIDDLE)).toBeGreaterThan(100);
      expect(changedShare(ground, loose, undefined, 6)).toBeLessThan(0.002);
      expect(changedShare(ground, carried, undefined, 6)).toBeLessThan(0.002);
      expect(counts).toEqual({ chunksLeft: 0, newShaders: 0 });
    });

    test('6,000 km out, a creeping camera sees what it sees at the origin', async () => {
      const creep = async (name, offset) =>
        (await run('creepPastBoulders', { offset })).map((frame, i) => image(`creep-${name}-${i}`, frame));
      const [near, far] = [await creep('near', 0), await creep('far', FAR)];
      expect(changedShare(near[0], near[1])).toBeGreaterThan(0.002);
      for (const [i, frame] of far.entries()) expect(changedShare(near[i], frame)).toBeLessThan(0.0003);
    });

    test.each(['stock', 'triplanar'])('6,000 km out, no seam lets the background through (%s)', async (material) => {
      const { frames, lods } = await run('lookDownOnSeams', { offset: FAR, triplanar: material === 'triplanar' });
      expect(lods).toBeGreaterThanOrEqual(4);
      for (const [i, frame] of frames.entries())
        expect(shareOf(image(`seams-${material}-${i}`, frame), isMagenta)).toBe(0);
    });

    test('6,000 km out, textures are sharp and stay put when the view moves its anchor', async () => {
      const { frames, anchors } = await run('rebaseUnderTextures', { offset: FAR });
      const [first, second] = frames.map((frame, i) => image(`rebase-${i}`, frame));
      expect(anchors).toEqual([0, 200]);
      // The middle of the picture is about 40 cm across: less than one step of a float32.
      expect(colorCount(first, MIDDLE)).toBeGreaterThan(20);
      expect(changedShare(first, second, undefined, 6)).toBeLessThan(0.002);
    });
  });

  test.each(['facets', 'hills'])('no line shows in the light along a seam (%s)', async (ground) => {
    const result = await runScene('lightSeams', { renderer: 'classic', ground });
    const [fine, mixed] = ['fine', 'mixed'].map((name) =>
      readImage(`view-light-${ground}-${name}`, Buffer.from(result[name].split(',')[1], 'base64')),
    );
    expect(result.lods).toBeGreaterThanOrEqual(3);
    expect(shareOf(mixed, isGrey)).toBe(1);
    expect(changedShare(fine, mixed, undefined, 4)).toBe(0);
  });
});
