import { field } from 'karst';
import { expect, test } from 'vitest';
import { expectWithin, total } from '../support/edits.js';
import { seededRandom } from '../support/meshes.js';
import { at, build, dig, openWorld, sphere } from '../support/worlds.js';

const OUTSIDE = { undo: false };
const MIDDLE = at(0, -12, 0);
const rod = (y, radius = 2) => ({ type: 'capsule', from: at(-12, y, 0), to: at(12, y, 0), radius });
const TUNNEL = { type: 'dig', shape: rod(-12) };
const paint = (shape, material) => ({ type: 'paint', shape, material });

/** The material at each sample, or -1 for air. */
function samplesOf(world, withMaterials = true) {
  const samples = [];
  for (let x = -13; x <= 13; x++) {
    for (let y = -20; y <= 12; y++) {
      for (let z = -7; z <= 7; z += 1) {
        const isSolid = world.densityAt(at(x, y, z)) < 0;
        samples.push(!isSolid ? -1 : withMaterials ? world.materialAt(at(x, y, z)) : 0);
      }
    }
  }
  return samples;
}

const differences = (a, b) => a.filter((sample, i) => sample !== b[i]).length;

test.each([
  ['a tunnel through a room', dig(MIDDLE, 7), TUNNEL],
  ['a rounded tunnel through a room', dig(MIDDLE, 7), { ...TUNNEL, blend: 3 }],
  ['a dig wholly in a room', dig(MIDDLE, 7), dig(MIDDLE, 1.5)],
  ['a beam through a mound', build(at(0, 5, 0), 6, 1), { type: 'build', shape: rod(5), material: 2 }],
  ['paint on the same paint', paint(sphere(MIDDLE, 6), 1), paint(rod(-12), 1)],
  ['paint in a room', dig(MIDDLE, 7), paint(rod(-12), 1)],
  [
    'a floor in a room',
    dig(MIDDLE, 7),
    { type: 'flatten', shape: sphere(MIDDLE, 3), point: MIDDLE, normal: at(0, 1, 0) },
  ],
])('an undo leaves %s as if it alone had been made, and a redo brings back both', async (_, own, theirs) => {
  const [world, alone, replica] = await Promise.all([0, 1, 2].map(() => openWorld(field.y)));
  world.on('edit', ({ edits }) => replica.edit(edits));
  const results = [await world.edit(own), await world.edit(theirs, OUTSIDE)];
  const both = await world.checksum();
  results.push(await world.undo());
  const { removed, added } = await alone.edit(theirs);
  expect(differences(samplesOf(world), samplesOf(alone))).toBe(0);
  const gained = total(results.map((result) => total(result.removed) - total(result.added)));
  expect(gained).toBeCloseTo(total(removed) - total(added), 1);
  expect(await replica.checksum()).toBe(await world.checksum());
  await world.redo();
  expect(await world.checksum()).toBe(both);
});

test('a redo leaves what was dug in the air where it builds', async () => {
  const world = await openWorld(field.y);
  const { added } = await world.edit(build(at(0, 8, 0), 6));
  await world.undo();
  await world.edit(dig(at(0, 8, 0), 2), OUTSIDE);
  const redone = await world.redo();
  expect([0, 4].map((x) => world.densityAt(at(x, 8, 0)) < 0)).toEqual([false, true]);
  expectWithin(total(added) - total(redone.added), (4 / 3) * Math.PI * 8, 0.05);
});

test('an undo that puts ore back in the place of soil charges for the ore, with an outside edit nearby', async () => {
  const world = await openWorld(field.y);
  const swapped = await world.edit([dig(MIDDLE, 6), build(MIDDLE, 8, 1)]);
  await world.edit(dig(at(0, -12, 9), 1), OUTSIDE);
  const { removed, added } = await world.undo();
  expectWithin(added[0], swapped.removed[0], 0.001);
  expectWithin(removed[1], swapped.added[1], 0.001);
});

test('a tunnel that its own digger took back stays closed', async () => {
  const [world, theirs] = await Promise.all([openWorld(field.y), openWorld(field.y)]);
  const pristine = await world.checksum();
  await theirs.edit((await world.edit(dig(MIDDLE, 7))).edits, OUTSIDE);
  await world.edit((await theirs.edit(TUNNEL)).edits, OUTSIDE);
  await world.edit((await theirs.undo()).edits, OUTSIDE);
  await world.undo();
  expect(await world.checksum()).toBe(pristine);
});

test.each([1, 2, 3])('undoing all of its steps leaves the shape of the outside edits alone (seed %i)', async (seed) => {
  const random = seededRandom(seed);
  const [world, alone] = await Promise.all([openWorld(field.y), openWorld(field.y)]);
  const near = (reach) => (2 * random() - 1) * reach;
  for (let turn = 0; turn < 16; turn++) {
    const edit = (random() < 0.5 ? dig : build)(at(near(6), near(5), near(2)), 2 + 3 * random());
    if (turn % 2) await Promise.all([world.edit(edit, OUTSIDE), alone.edit(edit)]);
    else await world.edit(edit, { undo: random() < 0.5 ? 'stroke' : undefined });
  }
  while (await world.undo());
  expect(differences(samplesOf(world, false), samplesOf(alone, false))).toBe(0);
});

test('outside edits count against the memory of the history only where they meet a step', async () => {
  const canUndoAfter = async (center) => {
    const world = await openWorld(field.y, { undoMemory: 2e5 });
    await world.edit(dig(at(8, 0, 8), 2));
    await world.edit(Array(400).fill(dig(center, 1)), OUTSIDE);
    return (await world.undo()) !== null;
  };
  expect([await canUndoAfter(at(8, 5, 8)), await canUndoAfter(at(80, 5, 8))]).toEqual([false, true]);
});

test('a restore reports what it changes in a world that differs from its own', async () => {
  const [world, other] = await Promise.all([openWorld(field.y), openWorld(field.y)]);
  const { edits } = await world.edit(build(at(0, 9, 0), 5));
  const { added } = await other.edit(edits);
  const { removed } = await other.edit(dig(at(0, 9, 0), 4));
  const restored = await other.edit((await world.undo()).edits);
  expect(total(restored.removed) + total(removed)).toBeCloseTo(total(added), 1);
});

test('undoing a step that paints and digs yields nothing for the paint', async () => {
  const world = await openWorld(field.y);
  const { removed } = await world.edit([paint(sphere(MIDDLE, 5), 4), dig(MIDDLE, 2)]);
  await world.edit(dig(at(8, -12, 0), 1), OUTSIDE);
  const undone = await world.undo();
  expect(total(undone.removed)).toBeCloseTo(0, 6);
  expect(total(undone.added)).toBeCloseTo(removed[4], 2);
});

test('a tunnel that came in one call with a restore stays open', async () => {
  const [world, other] = [await openWorld(field.y), await openWorld(field.y)];
  await other.edit(dig(at(100, 0, 0), 2));
  const { edits } = await other.undo();
  await world.edit(dig(MIDDLE, 6));
  await world.edit([...edits, TUNNEL], OUTSIDE);
  await world.undo();
  expect(world.raycast({ origin: at(-11, -12, 0), direction: at(1, 0, 0) }, { maxDistance: 22 })).toBeNull();
});

test('a redo does not drop a piece that has been mined since', async () => {
  const top = at(0, 12, 0);
  const world = await openWorld(
    field.min(
      field.y,
      field.box({ center: at(0, 4, 0), size: at(2, 12, 2) }),
      field.sphere({ center: top, radius: 4 }),
    ),
  );
  await world.edit({ ...dig(at(0, 3, 0), 2), detach: true });
  await world.undo();
  await world.edit(dig(top, 5), OUTSIDE);
  const { detached, added } = await world.redo();
  expect(detached).toEqual([]);
  expect(total(added)).toBeLessThan(0.5);
});

test('the undo of a dig 170 voxels across gives back each material exactly', async () => {
  const material = field.select(field.simplex3({ wavelength: 20 }), 0, 4);
  const world = await openWorld(field.y, { terrain: { density: field.y, material } });
  const center = at(0, -100, 0);
  const { removed } = await world.edit({ type: 'dig', shape: { type: 'box', center, size: at(170, 170, 170) } });
  const { added } = await world.edit(build(center, 1, 2), OUTSIDE);
  const undone = await world.undo();
  for (const each of [0, 4]) expect(Math.abs(undone.added[each] - removed[each])).toBeLessThan(2 * added[2]);
});
