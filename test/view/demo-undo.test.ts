// Z takes back the player's last act, or says why it cannot.
import RAPIER from '@dimforge/rapier3d-compat';
import { field } from 'karst';
import { expect, test, vi } from 'vitest';
import { TOOLS } from '../../demo/tools/tools.js';
import { at, build } from '../support/worlds.js';
import { downAt, openSite } from './demo-site.js';

vi.mock('../../demo/destruction/rapier.js', () => ({ loadRapier: () => RAPIER.init().then(() => RAPIER) }));

const [{ left: DIG }, { left: PAINT }, { left: THROW, right: BLAST }] = [TOOLS[0], TOOLS[1], TOOLS[5]];

/** The older edit, which must not be undone by mistake. */
async function afterDig() {
  const site = await openSite(field.y);
  await site.use(DIG, downAt(-50));
  const z = (direction = 'undo') => site.history.go(direction);
  return { ...site, z, dug: await site.world.checksum() };
}

test('of a dab that changed nothing it says so, and a redo passes over that', async () => {
  const { world, use, z, dug } = await afterDig();
  await use(PAINT, downAt(0));
  await z();
  await use(PAINT, downAt(0));
  const painted = await world.checksum();
  await use(PAINT, downAt(0));
  expect(await z()).toBe('Cannot undo: Paint\nIt changed nothing.\nNext to undo: Paint');
  expect([await world.checksum(), await z(), await world.checksum()]).toEqual([painted, 'Undone: Paint', dug]);
  expect([await z('redo'), await z('redo'), await world.checksum()]).toEqual([
    'Redone: Paint',
    'Nothing to redo',
    painted,
  ]);
});

test('it takes back a drop and no other, even at the same moment, and a redo drops it again', async () => {
  const { world, drop, z, live, dug } = await afterDig();
  await drop(at(0, 20, 0));
  const [first] = live();
  drop(at(9, 20, 0));
  expect([await z(), live(), await world.checksum()]).toEqual(['Undone: Drop cube', [first], dug]);
  expect([await z('redo'), live().length]).toEqual(['Redone: Drop cube', 2]);
});

test('a blast on a dropped prop cannot be undone, but the drop can, with all its fragments', async () => {
  const { world, drop, use, brush, z, live, dug } = await afterDig();
  await drop(at(0, 20, 0));
  brush.tool = TOOLS[5];
  brush.resize(-5);
  await use(BLAST, downAt(live()[0].body.translation().x, 60 + live()[0].body.translation().z));
  expect(live().length).toBeGreaterThan(1);
  expect(await z()).toBe('Cannot undo: Blast\nLoose pieces cannot be put together again.\nNext to undo: Drop cube');
  expect([await z(), live(), await world.checksum()]).toEqual(['Undone: Drop cube', [], dug]);
});

test('it calls back a bomb in flight, and a redo sends it on', async () => {
  const { world, bombs, use, play, z, dug } = await afterDig();
  await use(THROW, downAt(0));
  await play(2);
  expect([await z(), bombs.object.children]).toEqual(['Undone: Bomb', []]);
  await play(10);
  expect([await world.checksum(), await z('redo')]).toEqual([dug, 'Redone: Bomb']);
  await play(4);
  expect(world.densityAt(at(0, -3, 0))).toBeGreaterThan(0);
  expect([await z(), await world.checksum(), await z()]).toEqual(['Undone: Bomb', dug, 'Undone: Dig']);
});

test('a bomb that lands while the undo waits its turn does not go off', async () => {
  const { world, bombs, history, use, z, dug } = await afterDig();
  await use(THROW, downAt(0));
  const undone = z();
  for (let frame = 0; frame < 10; frame++) bombs.update(0.1);
  await history.idle();
  expect([await undone, await world.checksum()]).toEqual(['Undone: Bomb', dug]);
});

test('what has settled on a stamp falls when that is undone', async () => {
  const { world, history, drop, play, z, live, edits } = await afterDig();
  const plinth = { type: 'build', shape: { type: 'box', center: at(0, 4, 0), size: at(14, 11, 14) } };
  await history.perform('Stamp', async (act) => act.record(await world.edit(plinth, act.options)));
  await drop(at(0, 12, 0));
  while (edits.length < 3) await play(1);
  expect(await z()).toBe('Cannot undo: Drop cube\nWhat has settled is ground, and stays.\nNext to undo: Stamp');
  expect(await z()).toBe('Undone: Stamp');
  await play(30);
  expect(world.overlaps({ ...plinth.shape, center: at(0, 12, 0), size: at(20, 22, 20) })).toBe(false);
  expect(live().reduce((sum, { volume }) => sum + volume, 0)).toSatisfy((volume) => volume > 50 && volume < 70);
  for (const { body } of live()) expect(body.translation().y + 8).toBeLessThan(4);
});

test('ground that hung in the air before an act still hangs after its undo', async () => {
  const { world, history, z, live } = await afterDig();
  await world.edit(build(at(0, 12, 0), 3), { undo: false });
  const before = await world.checksum();
  await history.perform('Build', async (act) => act.record(await world.edit(build(at(0, 4, 0), 6), act.options)));
  expect([await z(), await world.checksum(), live()]).toEqual(['Undone: Build', before, []]);
});

test.each([1e5, 3e6])('%i m from the origin, a piece falls and settles where it was dropped', async (x) => {
  const { world, player, drop, play, live, edits, notices } = await afterDig();
  player.pose.eye = at(x, 8, 60);
  await drop(at(x, 3, 0));
  await play(120);
  expect([live(), edits, notices]).toEqual([[], ['dig', 'build'], ['Dropped cube']]);
  const tops = [-1, 1].flatMap((dx) => [-1, 1].map((dz) => world.raycast(downAt(x + dx, dz)).point.y));
  expect(Math.max(...tops)).toBeCloseTo(4, 0);
});
