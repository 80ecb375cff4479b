// What the player does before the demo has loaded Rapier.
import RAPIER from '@dimforge/rapier3d-compat';
import { field } from 'karst';
import { beforeEach, expect, test, vi } from 'vitest';
import { loadRapier } from '../../demo/destruction/rapier.js';
import { TOOLS } from '../../demo/tools/tools.js';
import { at } from '../support/worlds.js';
import { downAt, openSite } from './demo-site.js';

vi.mock('../../demo/destruction/rapier.js', () => ({ loadRapier: vi.fn() }));

beforeEach(() => {
  vi.mocked(loadRapier)
    .mockReset()
    .mockImplementation(() => RAPIER.init().then(() => RAPIER));
});

const HEAD = at(0, 18, 0);
const [{ left: DIG, right: BUILD }, { right: BLAST }] = [TOOLS[0], TOOLS[5]];

/** Digs through the middle of a post. */
async function digAtOnce() {
  const site = await openSite(field.min(field.y, field.box({ center: at(0, 0, 0), size: at(2.5, 40, 2.5) })));
  site.use(DIG, { origin: at(0, 8, 20), direction: at(0, 0, -1) });
  return site;
}

test('what a dig cuts loose becomes a piece', async () => {
  const { world, history, live, notices } = await digAtOnce();
  await history.idle();
  expect(world.densityAt(HEAD)).toBeGreaterThan(0);
  expect([live().length, notices]).toEqual([1, []]);
});

test('a build does not overtake the dig, and the player hears of the wait', async () => {
  const { use, waits, edits } = await digAtOnce();
  await use(BUILD, downAt(30));
  expect(edits).toEqual(['dig', 'build']);
  expect(waits).toEqual([true, false]);
});

test('after a failed download, edits go on in order and take nothing else away, until a retry works', async () => {
  const offline = new TypeError('Failed to fetch');
  vi.mocked(loadRapier).mockRejectedValueOnce(offline).mockRejectedValueOnce(offline);
  const { world, pieces, use, drop, play, live, edits, notices } = await digAtOnce();
  use(BLAST, downAt(30));
  await use(BUILD, downAt(60));
  await drop(at(-30, 20, 0));
  expect([edits, world.densityAt(HEAD) < 0, world.densityAt(at(30, -2, 0)) > 0]).toEqual([
    ['dig', 'dig', 'build'],
    true,
    true,
  ]);

  await play(70);
  expect([vi.mocked(loadRapier).mock.calls.length, pieces.destruction]).toEqual([2, undefined]);
  await play(40);
  await pieces.loaded;
  await play(1);
  expect(live().length).toBe(1);
  expect(notices).toEqual([
    expect.stringMatching(/^The physics could not be downloaded/),
    'cube will fall once the physics has loaded',
    'The physics has loaded',
    'Dropped cube',
  ]);
});

test('a drop that waits for the physics can be undone', async () => {
  vi.mocked(loadRapier).mockRejectedValueOnce(new Error('Offline'));
  const { history, pieces, drop, play, live } = await digAtOnce();
  await drop(at(-30, 20, 0));
  expect(await history.go('undo')).toBe('Undone: Drop cube');
  pieces.update(5);
  await pieces.loaded;
  await play(1);
  expect(live().length).toBe(0);
  await history.go('redo');
  await play(1);
  expect(live().length).toBe(1);
});

test('if the download stalls, it digs after five seconds and says why, and later acts do not wait', async () => {
  vi.mocked(loadRapier).mockReturnValueOnce(new Promise(() => {}));
  const { world, history, pieces, use, notices, waits } = await digAtOnce();
  await world.checksum();
  pieces.update(4);
  await world.checksum();
  expect(world.revision).toBe(0);
  pieces.update(1);
  await history.idle();
  await use(BLAST, downAt(30));
  expect([world.revision, world.densityAt(HEAD) < 0, waits]).toEqual([2, true, [true, false]]);
  expect(notices).toEqual([expect.stringMatching(/^The physics is slow to load/)]);
});

test('the dig is made if the player leaves the world first', async () => {
  vi.mocked(loadRapier).mockReturnValueOnce(new Promise(() => {}));
  const { world, history, pieces, notices } = await digAtOnce();
  pieces.stopWaiting();
  await history.idle();
  expect([world.revision, world.densityAt(HEAD) < 0, notices]).toEqual([1, true, []]);
});
