import { createHash } from 'node:crypto';
import jpeg from 'jpeg-js';
import { expect, test } from 'vitest';
import { openPage } from '../browser/chromium.js';
import { describeInChromium } from '../browser/suite.js';
import { ballGlb } from './gltf-files.js';
import { load } from './support.js';

const sha256 = (array) => createHash('sha256').update(array).digest('hex');

/** Runs in the page. */
async function hashesOf(base64) {
  const mesh = await window.loadMesh(`data:;base64,${base64}`);
  const arrays = [mesh.positions, mesh.indices, mesh.colors, mesh.uvs, mesh.materials[0].texture.data];
  const digests = await Promise.all(arrays.map((array) => crypto.subtle.digest('SHA-256', array)));
  return digests.map((digest) =>
    [...new Uint8Array(digest)].map((byte) => byte.toString(16).padStart(2, '0')).join(''),
  );
}

describeInChromium('mesh formats', 'test/formats/page', (site) => {
  test('Draco, meshopt, PNG and JPEG give the same bytes as in Node, and WebP is decoded', async () => {
    const { page, problems } = await openPage(site.browser, site.url);
    // Large enough to be decoded in a worker.
    const photo = jpeg.encode({ width: 520, height: 520, data: new Uint8Array(520 * 520 * 4).map((_, at) => at >> 9) });
    for (const glb of [await ballGlb('draco'), await ballGlb('meshopt', photo.data)]) {
      const { positions, indices, colors, uvs, materials } = await load(glb);
      const expected = [positions, indices, colors, uvs, materials[0].texture.data].map(sha256);
      expect(await page.evaluate(hashesOf, glb.toString('base64'))).toEqual(expected);
    }

    const webp = await page.evaluate(() => {
      const canvas = Object.assign(document.createElement('canvas'), { width: 3, height: 2 });
      Object.assign(canvas.getContext('2d'), { fillStyle: '#000' }).fillRect(0, 0, 3, 2);
      return canvas.toDataURL('image/webp', 1).split(',')[1];
    });
    const glb = await ballGlb('none', Buffer.from(webp, 'base64'));
    const black = Buffer.alloc(24, Uint8Array.of(0, 0, 0, 255));
    expect((await page.evaluate(hashesOf, glb.toString('base64'))).at(-1)).toBe(sha256(black));
    expect(problems).toEqual([]);
  });
});
