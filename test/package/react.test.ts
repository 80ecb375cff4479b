// karst/react from the tarball, in a new Vite app with React's own plugin, drei and @react-three/rapier.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import react from '@vitejs/plugin-react';
import { rolldown } from 'rolldown';
import { createServer } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { openPage, waitFor } from '../browser/chromium.js';
import { changedShare, MIDDLE, readImage, shareOf } from '../browser/pixels.js';
import { ADDRESS, handleOf } from '../browser/servers.js';
import { describeWithWebGl } from '../browser/suite.js';
import { oncePerRun } from '../support/once-per-run.js';
import { install, link, root, run, scratch, tarball } from './installed.js';
import { samplesOf } from './samples.js';

const app = join(scratch, 'react-game');
const VIEWPORT = { width: 120, height: 80 };
const LIBRARIES = ['three', 'react', 'react-dom', '@react-three/fiber', '@react-three/drei', '@react-three/rapier'];
/** What React Three Fiber, Rapier and three.js log without karst. */
const NOT_OURS = /THREE\.Clock|PCFSoftShadowMap|deprecated parameters for the init|running under WebGL2/;
const EXAMPLE = readFileSync(join(root, 'demo/examples/react/app.tsx'), 'utf8');

const isGrass = ([r, g, b]) => g > r && g > b + 10;
const isSoil = ([r, g, b]) => r > g && g > b;
const isSky = ([r, , b]) => b > r + 10;

/** The example has no hooks for tests, and draws more than a software GPU can. */
function copyExample() {
  cpSync(join(root, 'demo/examples/react'), join(app, 'example'), { recursive: true });
  const expose = 'ref={(view) => { window.live = { view, world, walker, camera }; }}';
  const source = `import { useThree } from '@react-three/fiber';\n${EXAMPLE}`
    .replace('useWalker({', 'const { camera } = useThree(), walker = $&')
    .replace('<Landscape', `$& quality="low" viewDistance={40} plants={false} ${expose}`);
  writeFileSync(join(app, 'example/app.tsx'), source);
}

async function createApp() {
  await install();
  cpSync(join(root, 'test/package/react-game'), app, { recursive: true });
  cpSync(join(root, 'test/package/game/probe.js'), join(app, 'probe.js'));
  copyExample();
  writeFileSync(join(app, 'package.json'), '{ "type": "module", "private": true }');
  await run('npm', ['install', '--prefer-offline', '--no-audit', '--no-fund', tarball], app);
  for (const name of LIBRARIES) link(join(root, 'node_modules', name), join(app, 'node_modules', name));
}

async function serve() {
  await oncePerRun('react-game', createApp);
  const server = { ...ADDRESS, forwardConsole: false };
  const vite = await createServer({ configFile: false, root: app, logLevel: 'error', plugins: [react()], server });
  return handleOf(await vite.listen());
}

async function open(site, path = '') {
  const { page, problems } = await openPage(site.browser, site.url + path, VIEWPORT);
  onTestFinished(async () => {
    await page.close();
    expect(problems.filter((problem) => !NOT_OURS.test(problem))).toEqual([]);
  });
  return page;
}

const waitForScene = (page) => waitFor(page, () => window.live?.view.current && live.crate.current);

async function openGame(site, props) {
  const page = await open(site);
  await waitFor(page, () => window.game);
  await page.evaluate((props) => game.show(props), props);
  await waitForScene(page);
  return page;
}

const play = (page, frames) =>
  page.evaluate((frames) => {
    for (let i = 0; i < frames; i++) live.three.advance(live.three.clock.elapsedTime + 0.1);
  }, frames);

async function look(page, name) {
  await play(page, 1);
  await page.evaluate(() => live.world.idle());
  while (await page.evaluate(() => live.view.current.pending)) await play(page, 1);
  await play(page, 1);
  return readImage(`react-${name}`, await page.screenshot());
}

async function expectNothingHeld(page) {
  await page.evaluate(() => game.show(null));
  const holdings = async () => ({ ...(await page.evaluate(() => game.holdings())), threads: page.workers().length });
  await expect.poll(holdings, { timeout: 20_000 }).toEqual({ workers: 0, threads: 0, databases: 0, locks: 0 });
}

describeWithWebGl('karst/react in a Vite app', serve, (site) => {
  test('it draws, a click digs, the player walks, a crate rests, and unmounting frees all', async () => {
    const page = await openGame(site, { save: 'game' });
    const start = await look(page, 'start');
    expect([shareOf(start, isGrass, [0, 0, 1, 0.2]), shareOf(start, isGrass, [0, 0.4, 1, 1])]).toEqual([0, 1]);

    // The pointer is on the sky, but PointerLockControls aims from the middle of the canvas.
    await page.mouse.click(5, 5);
    await expect.poll(() => page.textContent('output'), { timeout: 20_000 }).toBe('1');
    await page.evaluate(() => live.three.camera.rotation.set(-0.4, 0, 0));
    expect(shareOf(await look(page, 'dug'), isSoil, [0.45, 0.62, 0.55, 0.72])).toBeGreaterThan(0.9);

    await page.keyboard.down('KeyS');
    await play(page, 10);
    const [eye, crate] = await page.evaluate(() => [live.three.camera.position, live.crate.current.translation()]);
    expect([eye.y, eye.z, crate.y]).toEqual([1.62, 5, 0.5].map((metres) => expect.closeTo(metres, 1)));

    await expectNothingHeld(page);
    await page.evaluate(() => game.show({ save: 'game' }));
    expect(await page.textContent('output')).toBe('1');
  });

  test.each([
    ['outside the canvas', {}],
    ['inside the canvas, with a store', { isInside: true, save: 'hot' }],
  ])('hot reloads keep the world of a provider %s', async (_, props) => {
    const file = join(app, 'app.jsx');
    const source = readFileSync(file, 'utf8');
    const page = await openGame(site, props);
    onTestFinished(() => writeFileSync(file, source));
    await page.evaluate(async () => {
      window.first = live;
      await live.world.edit({ type: 'dig', shape: { type: 'sphere', center: { x: 0, y: 0, z: -4 }, radius: 2 } });
    });
    async function reload(version, text) {
      writeFileSync(file, text.replace('version 1', version));
      await waitFor(page, (version) => window.live?.version === version, version);
      await waitForScene(page);
      await play(page, 1);
      return page.evaluate(() => [live.world === first.world, live.world.revision, live.walker === first.walker]);
    }
    expect(await reload('version 2', source)).toEqual([true, 1, true]);
    // A change to a component's hooks makes React remount it, and so the provider and the canvas too.
    expect(await reload('version 3', source.replace('// A hook goes here.', 'useState();'))).toEqual([true, 1, false]);

    // Once the hot reload is over, a remount is the game's own again. Timers run in order, so this one is no race.
    await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 1500)));
    await page.evaluate((props) => game.show({ ...props, round: 2 }), props);
    await waitFor(page, () => window.live && live.world !== first.world);
    expect(await page.evaluate(() => live.world.revision)).toBe(props.save ? 1 : 0);
    await expectNothingHeld(page);
  });

  test('a landscape draws on an asynchronous WebGPURenderer, takes clicks, and follows its props', async () => {
    const page = await open(site, 'landscape.html');
    const show = (props) => page.evaluate((props) => game.show(props), props);
    await waitFor(page, () => window.game);
    await show({ timeOfDay: 12 });
    await waitFor(page, () => window.live?.view.current);
    const start = await look(page, 'landscape');
    // The textured grass has patches of bare soil.
    expect(shareOf(start, (pixel) => isGrass(pixel) || isSoil(pixel), [0, 0.6, 1, 1])).toBeGreaterThan(0.9);
    expect(shareOf(start, isGrass, [0, 0.6, 1, 1])).toBeGreaterThan(0.5);
    expect(shareOf(start, isSky, [0, 0, 1, 0.1])).toBe(1);

    await page.mouse.click(VIEWPORT.width / 2, VIEWPORT.height / 2);
    await waitFor(page, () => live.world.revision === 1);
    expect(changedShare(start, await look(page, 'landscape-dug'), MIDDLE)).toBeGreaterThan(0.5);

    const first = await page.evaluateHandle(() => live.view.current);
    await show({ timeOfDay: 20, lamp: true });
    await waitFor(page, (first) => first.timeOfDay === 20 && first.lamp, first);
    expect(await page.evaluate((first) => live.view.current === first, first)).toBe(true);

    await show({ viewDistance: 1200 });
    await waitFor(page, () => live.three.camera.far === 1200);
    expect(await page.evaluate((first) => [first.parent, live.view.current.lamp], first)).toEqual([null, false]);
  });

  test('a bad prop of a landscape reaches the error boundary', async () => {
    const { page } = await openPage(site.browser, `${site.url}landscape.html`, VIEWPORT);
    onTestFinished(() => page.close());
    await waitFor(page, () => window.game);
    await page.evaluate(() => game.show({ timeOfDya: 12 }));
    await waitFor(page, () => document.querySelector('output'));
    expect(await page.textContent('output')).toContain('Unknown member "timeOfDya"');
  });

  test("the guide's game draws on the classic renderer, and the player lands and digs", async () => {
    const page = await open(site, 'example/');
    await waitFor(page, () => window.live?.view);
    // The canvas runs on the clock here, so frames are drawn until the player has landed.
    await waitFor(page, () => stepFrames(1) ?? live.walker.grounded);
    await page.evaluate(async () => {
      live.view.update(live.camera);
      await live.world.idle();
      while (live.view.view.pending) live.view.update(live.camera);
      live.camera.rotation.set(-0.6, 1.1, 0, 'YXZ');
      stepFrames(1);
    });
    const picture = readImage('react-example', await page.screenshot({ style: 'p { display: none }' }));
    expect(shareOf(picture, isGrass, [0, 0.5, 1, 1])).toBeGreaterThan(0.5);
    await page.mouse.click(5, 70);
    await waitFor(page, () => live.world.revision === 1);
  });
});

test("the guide's game is the example, and has at most 40 lines", () => {
  expect(samplesOf('docs/guides/react.md').map(({ code }) => code)).toContain(EXAMPLE);
  expect(EXAMPLE.trimEnd().split('\n').length).toBeLessThanOrEqual(40);
});

test('karst/react needs no Rapier, no landscape and no three/webgpu', async () => {
  await oncePerRun('react-game', createApp);
  const isPeer = (id) => /^(three|react|@react-three|@dimforge)\b/.test(id);
  const bundle = await rolldown({ input: 'karst/react', cwd: app, platform: 'browser', external: isPeer });
  const [{ imports, code }] = (await bundle.generate().finally(() => bundle.close())).output;
  expect(imports.toSorted()).toEqual(['@react-three/fiber', 'react', 'three']);
  expect(code).not.toMatch(/function createPhysics|Landscape = class/);
});
