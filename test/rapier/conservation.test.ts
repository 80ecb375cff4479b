// What the results say was gained, against what a count of random points says has left the ground and the pieces.
import { field } from 'karst';
import { expect, test } from 'vitest';
import { seededRandom } from '../support/meshes.js';
import { at, build, dig, openWorld } from '../support/worlds.js';
import { cut, expectNear, KEEP, MATERIALS, meshVolume, openWreck, slab, sum, survey } from './wreck.js';

const ORE = 1;
const BALL = (4 / 3) * Math.PI * 5 ** 3;
const TOP = at(0, 14, 0);
const ASIDE = at(16, 5, 0);
const OUTSIDE = { undo: false };
const density = field.min(field.y, slab(at(0, 4, 0), 3, 12, 3), field.sphere({ center: TOP, radius: 5 }));
const material = field.select(field.sub(8.5, field.y), ORE, 0);
const BEHEAD = cut(at(0, 4.5, 0), 8, 4, 8);

/** By material: all that was removed, less all that was added. */
function bagOf(world, destruction?) {
  const bag = [0, 0];
  const count = ({ removed, added = {} }) => {
    for (const i of [0, 1]) bag[i] += (removed[i] ?? 0) - (added[i] ?? 0);
  };
  world.on('edit', count);
  destruction?.on('remove', count);
  return bag;
}

async function openMine() {
  const wreck = await openWreck(density, KEEP, { material });
  return { ...wreck, bag: bagOf(wreck.world, wreck.destruction) };
}

async function mergeAside({ destruction, pieces }) {
  pieces()[0].body.setTranslation(ASIDE, true);
  await destruction.merge(pieces()[0]);
}

test.each([
  ['left alone', () => {}],
  ['mined as a piece', ({ destruction }) => destruction.dig(dig(TOP, 12))],
  ['partly mined', ({ destruction }) => destruction.dig(dig(at(4, 14, 0), 4))],
  ['blasted', ({ destruction }) => destruction.explode({ position: TOP, radius: 6, strength: 30 }, OUTSIDE)],
  ['removed', ({ destruction, pieces }) => destruction.remove(pieces()[0])],
  ['merged', mergeAside],
  ['merged and mined', (mine) => mergeAside(mine).then(() => mine.world.edit(dig(ASIDE, 7), OUTSIDE))],
  ['built over', ({ world }) => world.edit(build(at(3, 14, 0), 3), OUTSIDE)],
])('a ball of ore that is cut off, %s, put back by an undo and mined yields its ore once', async (_, meddle) => {
  const mine = await openMine();
  const { world, bag, pieces } = mine;
  await world.edit(BEHEAD);
  await meddle(mine);
  await world.undo();
  expect(pieces()).toEqual([]);
  await world.edit(dig(TOP, 8));
  const plain = await openWorld(density, { terrain: { density, material, materials: MATERIALS } });
  const { removed } = await plain.edit(dig(TOP, 8));
  expectNear(removed[ORE], BALL, 0.03);
  expect(bag[ORE]).toBeCloseTo(removed[ORE], 0);
});

test('an undo does not report as removed the rubble that was mined before it', async () => {
  const mine = await openMine();
  await mine.world.edit(BEHEAD);
  await mergeAside(mine);
  await mine.world.edit(dig(ASIDE, 7), OUTSIDE);
  const { removed, added } = await mine.world.undo();
  expect(removed[ORE] ?? 0).toBeLessThan(1);
  expectNear(added[ORE], BALL, 0.03);
});

test('a game that builds a detached piece elsewhere pays for it, and gets back only what it mines', async () => {
  const world = await openWorld(density, { terrain: { density, material, materials: MATERIALS } });
  const bag = bagOf(world);
  const [{ model, position }] = (await world.edit(BEHEAD)).detached;
  await world.edit(
    { type: 'build', shape: { type: 'model', model, position: { ...position, x: position.x + 30 } } },
    OUTSIDE,
  );
  await world.edit(dig(at(30, 14, 0), 8), OUTSIDE);
  await world.edit(dig(TOP, 3), OUTSIDE);
  expect((await world.undo()).reattached).toHaveLength(1);
  await world.edit(dig(TOP, 8));
  expectNear(bag[ORE], BALL, 0.03);
});

test.each([1, 2, 3, 4])(
  'under any edits, cuts, merges, undos and redos, the gain is what has left (seed %i)',
  async (seed) => {
    const random = seededRandom(seed);
    const { world, destruction, pieces, bag, play } = await openMine();
    const any = (list) => list[Math.floor(random() * list.length)];
    const near = ({ x, y, z }) => at(x + 6 * random() - 3, y + 6 * random() - 3, z + 6 * random() - 3);
    const spot = () => near(any([TOP, at(0, 3, 0)]));
    const history = () => (random() < 0.5 ? OUTSIDE : {});
    const content = () => survey(world, at(-16, -8, -16), at(16, 24, 16), 0.8).volume + meshVolume(pieces());
    const acts = [
      () => world.edit({ ...dig(spot(), 3), detach: true }, history()),
      () => world.edit(build(spot(), 3, any([0, ORE])), history()),
      (piece) => piece && destruction.dig(dig(near(piece.body.translation()), 3)),
      (piece) => piece && destruction.merge(piece),
      (piece) => piece && destruction.remove(piece),
      () => play(20),
      () => destruction.explode({ position: spot(), radius: 4, strength: 0.5 }, history()),
      () => world.undo(),
      () => world.undo().then(() => world.redo()),
      () => world.redo(),
    ];
    const [before, { removed: whole }] = [content(), await digAll((await openMine()).world)];
    await world.edit(BEHEAD);
    for (let turn = 0; turn < 14; turn++) await any(acts)(any(pieces()));
    expect(Math.abs(sum(bag) - (before - content()))).toBeLessThan(25);
    // However it went, mining all that is left makes up just what the untouched world held, of each material.
    for (const piece of pieces()) destruction.remove(piece);
    await digAll(world);
    for (const i of [0, ORE]) expect(Math.abs(bag[i] - whole[i]), `material ${i}`).toBeLessThan(0.01);
  },
);

const digAll = (world) =>
  world.edit({ type: 'dig', shape: { type: 'box', center: at(0, 8, 0), size: at(40, 40, 40) } });
