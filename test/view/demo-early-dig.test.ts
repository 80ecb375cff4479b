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
const GAZE = { origin: at(0, 8, 20), direction: at(0, 0, -1) };
const PLAYER = { pose: { eye: GAZE.origin }, walker: { position: GAZE.origin } };

/** Digs through the middle of a post. */
async function digAtOnce() {
  const world = await openWorld(field.min(field.y, field.box({ center: at(0, 0, 0), size: at(2.5, 40, 2.5) })));
  const [land, errors, waits, edits] = [LANDS.alpine, [], [], []];
  const onError = ({ message }) => errors.push(message);
  const pieces = new Pieces(world, land, { onLoad() {}, onWait: (isWaiting) => waits.push(isWaiting), onError });
  world.on('edit', (result) => edits.push(result.edits[0].type));
  onTestFinished(() => pieces.close());
  const brush = new Brush({ world, land, pieces, tally: new Tally(world) }, onError);
  brush.press(brush.tool.left, GAZE);
  const ended = () => vi.waitUntil(() => brush.dabsUnderWay === 0, { timeout: 100_000 });
  return { world, pieces, brush, errors, waits, edits, ended };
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

test('a build does not overtake it, and the player hears of the wait', async () => {
  const { brush, waits, edits, ended } = await digAtOnce();
  brush.press(brush.tool.right, { origin: at(30, 8, 0), direction: at(0, -1, 0) });
  await ended();
  expect(edits).toEqual(['dig', 'build']);
  expect(waits).toEqual([true, false]);
});

test('if the download stalls, it digs after five seconds and says why, and later digs do not wait', async () => {
  vi.mocked(loadRapier).mockReturnValueOnce(new Promise(() => {}));
  const { world, pieces, brush, errors, waits } = await digAtOnce();
  const revisionAfter = async (seconds) => {
    pieces.update(seconds, PLAYER);
    await new Promise((resolve) => setTimeout(resolve));
    await world.checksum();
    return world.revision;
  };
  expect([await revisionAfter(4), await revisionAfter(1)]).toEqual([0, 1]);
  brush.press(brush.tool.left, { origin: at(30, 8, 0), direction: at(0, -1, 0) });
  expect([await revisionAfter(0), world.densityAt(HEAD) < 0, waits]).toEqual([2, true, [true, false]]);
  expect(errors).toEqual([expect.stringMatching(/^The physics is slow to load/)]);
});

test('it is dropped if the player leaves the world first', async () => {
  const { world, pieces, errors, ended } = await digAtOnce();
  pieces.close();
  await ended();
  expect([world.revision, errors]).toEqual([0, []]);
});
