import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { MutableVec3 } from '../../src/base/maths/mutable-vector.js';
import { compileLayer } from '../../src/features/scatter/layer-spec.js';
import { ScatterStreamer } from '../../src/features/scatter/scatter-streamer.js';
import { Arena } from '../../src/generate/compiler/arena.js';
import { at, dig } from '../support/worlds.js';
import { layer, openScatter, openWorld, ROLLING, settle } from './support.js';

/** A sink that only lists positions, as a server might. */
function createList() {
  const positions = new Map();
  let nextSlot = 0;
  return {
    positions,
    insert(tile, index) {
      tile.slots[index] = nextSlot;
      positions.set(nextSlot++, tile.positionOf(index, new MutableVec3()));
    },
    erase: (slot) => positions.delete(slot),
  };
}

const sorted = (points) => points.map(({ x, y, z }) => [x, y, z].map(Math.fround).join(' ')).sort();

test('with no renderer, scatter has the instances that are drawn, before and after a dig', async () => {
  const [world, rules, eye] = [await openWorld({ density: ROLLING }), { density: 0.3 }, at(0, 0, 0)];
  const scatter = openScatter(world, [layer(30, rules)]);
  const context = { world, center: null, coverPrograms: new Arena() };
  const list = createList();
  const spec = compileLayer(rules, 0, { distances: [30], modelHeight: 2 }, context);
  const streamer = new ScatterStreamer(context, [{ spec, sinks: [list] }]);
  onTestFinished(() => streamer.dispose());
  const compare = async () => {
    for (streamer.update(eye); streamer.pending; streamer.update(eye)) await sleep(0);
    const drawn = await settle(scatter, eye);
    expect(sorted([...list.positions.values()])).toEqual(sorted(drawn.map(({ foot }) => foot)));
    return drawn.length;
  };

  const before = await compare();
  await world.edit(dig(eye, 12));
  const after = await compare();
  expect(after).toBeGreaterThan(100);
  expect(after).toBeLessThan(before);
});
