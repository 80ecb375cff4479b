import { MeshBasicMaterial, ShaderMaterial } from 'three';
import { afterEach, expect, test, vi } from 'vitest';
import { expectSound } from '../support/surface.js';
import { asteroid, at, dig, openWorld } from '../support/worlds.js';
import { fakeChunk, seededRandom } from './fake-world.js';
import { createStage, sortedIds } from './stage.js';

const many = (count, options = {}) => Array.from({ length: count }, () => fakeChunk(options));
/** Whether a material draws the pixels of that rank, from 0 to 1, in the dither. */
const covers = ({ ditherFrom = 0, ditherTo = 1 }, rank) => ditherFrom <= rank && rank < ditherTo;

afterEach(() => vi.restoreAllMocks());

/** Fades take a second. `after` draws a frame that many seconds on, and tells what each pixel and the shadows show. */
function createClockedStage(options = {}) {
  let time = 0;
  const stage = createStage({ fadeTime: 1, ...options });
  stage.view.castShadow = true;
  const after = (seconds) => {
    time += 1000 * seconds;
    const clock = vi.spyOn(performance, 'now').mockReturnValue(time);
    const draws = stage.frame();
    clock.mockRestore();
    const shadows = sortedIds(stage.gpu.render(stage.view, stage.camera, { shadowPass: true }));
    return { draws, shadows, at: (rank) => sortedIds(draws.filter(({ material }) => covers(material, rank))) };
  };
  return { ...stage, after };
}

/** A quarter of the way through a fade. */
function startFade(options = {}) {
  const stage = createClockedStage(options);
  const [kept, leaving, entering] = [many(3), many(2), many(4, { lod: 1 })];
  stage.world.swap([...kept, ...leaving]);
  stage.after(0);
  stage.world.swap(entering, leaving);
  return { ...stage, kept, leaving, entering, first: stage.after(0.25) };
}

test('a fade hands the pixels over from the old layout to the new, and the shadows at half way', () => {
  const material = new MeshBasicMaterial();
  const { view, after, first, kept, leaving, entering } = startFade({ material });
  const [old, fresh] = [sortedIds([...kept, ...leaving]), sortedIds([...kept, ...entering])];
  expect([first.at(0), first.at(0.24), first.at(0.25), first.at(0.99)]).toEqual([fresh, fresh, old, old]);
  expect(first.shadows).toEqual(old);
  expect(sortedIds(first.draws.filter((draw) => draw.material === material))).toEqual(sortedIds(kept));

  const second = after(0.5);
  expect([second.at(0.74), second.at(0.75), second.shadows, view.pending]).toEqual([fresh, old, fresh, true]);
  const last = after(0.25);
  expect(sortedIds(last.draws)).toEqual(fresh);
  expect(last.draws.every((draw) => draw.material === material)).toBe(true);
  expect(view.pending).toBe(false);
});

test('fading chunks stay in place when the anchor moves and their page is written to', () => {
  const { world, camera, after, kept, leaving } = startFade();
  const places = ({ draws }) => leaving.map(({ id }) => draws.find((draw) => draw.id === id)).map((d) => d.world(5));
  const before = places(after(0));
  camera.position.x = 5000;
  let dug = kept;
  for (let i = 0; i < 10; i++) {
    const redone = many(20);
    world.swap(redone, dug, 'edit');
    dug = redone;
    expect(places(after(0))).toEqual(before);
  }
});

test('an edit shows on every pixel at once, and ends the fade only if it replaces a chunk that is fading in', () => {
  const { world, view, after, kept, leaving, entering } = startFade();
  const redone = many(1);
  world.swap(redone, kept, 'edit');
  const beside = after(0);
  expect(beside.at(0)).toEqual(sortedIds([...redone, ...entering]));
  expect(beside.at(0.9)).toEqual(sortedIds([...redone, ...leaving]));

  world.swap(many(1), [entering[0]], 'edit');
  expect(sortedIds(after(0).draws)).toEqual(sortedIds(world.chunks()));
  expect(view.pending).toBe(false);
});

test('with a swap in every frame, the view stays within two fades of the world', () => {
  const { world, after } = createClockedStage();
  const [first] = many(1);
  world.swap([first]);
  let fading = 0;
  for (let frame = 0; frame < 200; frame++) {
    const [newest] = many(1);
    world.swap([newest], [...world.chunks()]);
    const { draws } = after(0.1);
    expect(newest.id - sortedIds(draws)[0]).toBeLessThanOrEqual(21);
    if (draws.length === 2) fading++;
  }
  expect(fading).toBeGreaterThan(180);
});

test.each([
  ['no fade time', { fadeTime: 0 }],
  ['a ShaderMaterial', { material: new ShaderMaterial() }],
  ['a transparent material', { material: new MeshBasicMaterial({ transparent: true }) }],
  ['a patched shader', { material: Object.assign(new MeshBasicMaterial(), { onBeforeCompile() {} }) }],
  ['such a material at one LOD', { material: [new MeshBasicMaterial(), new ShaderMaterial()] }],
])('with %s, a swap shows at once', (_name, options) => {
  const { world, view, first } = startFade(options);
  expect(sortedIds(first.draws)).toEqual(sortedIds(world.chunks()));
  expect(view.pending).toBe(false);
});

test('fading chunks follow changes to the material, and another material ends the fade', () => {
  const material = new MeshBasicMaterial();
  const { world, view, gpu, camera, after } = startFade({ material });
  material.opacity = 0.5;
  material.needsUpdate = true;
  for (const draw of after(0).draws) expect(draw.material).toMatchObject({ opacity: 0.5, version: material.version });
  view.material = new ShaderMaterial();
  expect(sortedIds(gpu.render(view, camera))).toEqual(sortedIds(world.chunks()));
});

test('a loop that waits on `pending` and draws nothing does not wait for the clock', () => {
  const { view, camera } = startFade();
  vi.spyOn(performance, 'now').mockReturnValue(250);
  for (let i = 0; i < 10; i++) view.update(camera);
  expect(view.pending).toBe(false);
});

test('flying round an asteroid and digging, every pixel and the shadows show a closed surface', async () => {
  const real = await openWorld(asteroid(40));
  const { world, after } = createClockedStage();
  const tagged = new Map();
  const tag = (chunk) => {
    const shading = new Uint8Array(new Uint32Array(chunk.materials.length).fill(chunk.id).buffer);
    return tagged.set(chunk.id, { ...chunk, shading }).get(chunk.id);
  };
  real.on('swap', ({ added, removed, cause }) => world.swap(added.map(tag), removed, cause));
  const orbit = (angle, radius) => at(radius * Math.cos(angle), 5, radius * Math.sin(angle));
  const viewer = real.addViewer({ position: orbit(0, 50), viewDistance: 300, detailDistance: 24 });
  await real.idle();
  while (after(1).draws.length === 0);

  const random = seededRandom(1);
  const layouts = new Map();
  let digsInMidFade = 0;
  for (let frame = 0; frame < 14; frame++) {
    viewer.moveTo(orbit(frame / 6, 50));
    await real.idle();
    // So that some digs find the swap still queued, and others find it fading.
    for (let wait = frame % 4; wait > 0; wait--) after(0);
    await real.edit(dig(orbit(frame / 6 + (random() < 0.7 ? 0 : 6 * random()), 39), 3));
    await real.idle();
    const { at: idsAt, shadows } = after(0.3);
    for (const ids of [idsAt(0), idsAt(0.99), shadows]) layouts.set(ids.join(), ids);
    if (idsAt(0).join() !== idsAt(0.99).join()) digsInMidFade++;
  }
  expect(digsInMidFade).toBeGreaterThan(3);
  for (const ids of layouts.values()) expectSound(ids.map((id) => tagged.get(id)));
});
