// Digs that the player makes before the demo has loaded Rapier.
import { field } from 'karst';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Pieces } from '../../demo/destruction/pieces.js';
import { loadRapier } from '../../demo/destruction/simulation.js';
import { LANDS } from '../../demo/scenery/lands.js';
import { Brush } from '../../demo/tools/brush.js';
import { Tally } from '../../demo/worksite/tally.js';
import { at, openWorld } from '../support/worlds.js';

vi.mock('../../demo/destruction/simulation.js', async (original) => {
  const module = await original();
  return { ...module, loadRapier: vi.fn(module.loadRapier) };
});

const HEAD = at(0, 18, 0);

/** Digs through the middle of a post. */
async function digAtOnce() {
  const world = await openWorld(field.min(field.y, field.box({ center: at(0, 0, 0), size: at(2.5, 40, 2.5) })));
  const [land, errors] = [LANDS.alpine, []];
  const onError = ({ message }) => errors.push(message);
  const pieces = new Pieces(world, land, { onLoad() {}, onError });
  onTestFinished(() => pieces.close());
  const brush = new Brush({ world, land, pieces, tally: new Tally(world) }, onError);
  brush.press(brush.tool.left, { origin: at(0, 8, 20), direction: at(0, 0, -1) });
  const ended = () => vi.waitUntil(() => brush.dabsUnderWay === 0, { timeout: 100_000 });
  return { world, pieces, errors, ended };
}

test('what it cuts loose becomes a piece', async () => {
  const { world, pieces, errors, ended } = await digAtOnce();
  await ended();
  expect(world.densityAt(HEAD)).toBeGreaterThan(0);
  expect([[...pieces.destruction.pieces()].length, errors]).toEqual([1, []]);
});

test('if Rapier fails to load, it digs, takes nothing else away, and says so once', async () => {
  vi.mocked(loadRapier).mockRejectedValueOnce(new Error('Offline'));
  const { world, errors, ended } = await digAtOnce();
  await ended();
  expect([world.revision, world.densityAt(HEAD) < 0, errors]).toEqual([1, true, ['Offline']]);
});

test('it is dropped if the player leaves the world first', async () => {
  const { world, pieces, errors, ended } = await digAtOnce();
  pieces.close();
  await ended();
  expect([world.revision, errors]).toEqual([0, []]);
});
