import { createRubble } from 'karst/rubble';
import { expect, test } from 'vitest';
import { nextTask, openPair } from '../paging/pair.js';
import { dig } from '../support/worlds.js';
import { at, box, run, settle } from './scene.js';

export function pagingCases(device) {
  test('rubble waits for edits that are in the store, and then lands and bakes as it would have', async () => {
    const { whole, paged, store, errors, held } = await openPair([dig(at(32, 3, 32), 5)]);
    const outcomes = [];
    store.failures = 3;
    for (const world of [whole, paged]) {
      const rubble = await createRubble(world, { device, capacity: 1024, maxSpeed: 21 });
      await rubble.add(box(6, 4, 6), { position: at(31.4, -1.4, 31.4) });
      const [start] = (await run(rubble)).positions;
      let steps = 0;
      for (; (await run(rubble, 1)).positions[0][1] === start[1]; steps++) await nextTask();
      expect(steps > 0).toBe(world === paged);
      const [first] = (await settle(rubble)).positions;
      const { added } = await rubble.bake();
      outcomes.push([...first, ...Object.values(added)]);
      rubble.dispose();
    }
    expect(outcomes[0][1]).toBeLessThan(-1.5);
    expect(outcomes[1]).toEqual(outcomes[0].map((value) => expect.closeTo(value, 1)));
    expect([[...errors], held.size]).toEqual([['store-failed'], 0]);
  });
}
