import { field } from 'karst';
import { expect, test } from 'vitest';
import { seededRandom } from '../support/meshes.js';
import { at } from '../support/worlds.js';
import { CUBE, cut, openWreck } from './wreck.js';

const slope = (rise) => field.sub(field.y, field.mul(field.x, rise));

test('the fragments of ten explosions all come to rest and merge', async () => {
  // With this seed, one sinks a corner through the ground and rattles along.
  const random = seededRandom(5);
  const { destruction, pieces, settle, log } = await openWreck();
  for (let blast = 0; blast < 10; blast++) {
    const [x, z] = [(random() - 0.5) * 300, (random() - 0.5) * 300];
    await destruction.explode({ position: at(x, 0, z), radius: 5 });
  }
  expect(pieces().length).toBeGreaterThan(20);
  await settle(30 * 60);
  expect(pieces().length).toBe(0);
  expect(log.remove.filter(({ cause }) => cause === 'removed')).toEqual([]);
});

test.each([0.2, 0.55])(
  'a ball that lands softly on an endless slope of %f rolls some way, and merges',
  async (rise) => {
    const stalk = field.box({ center: at(0, 0.5, 0), size: at(1.5, 3, 1.5) });
    const density = field.min(slope(rise), stalk, field.sphere({ center: at(0, 4.3, 0), radius: 3 }));
    const { world, pieces, settle, log } = await openWreck(density, { breakSpeed: Infinity });
    await world.edit(cut(at(0, 0.9, 0), 3, 1, 3));
    const [ball] = pieces();
    ball.body.setTranslation(at(-5, 3.1 * Math.hypot(1, rise) - 5 * rise, 0), true);
    ball.body.setLinvel(at(-2, -2 * rise, 0), true);
    ball.body.setAngvel(at(0, 0, 0.67), true);
    await settle(30 * 60);
    expect(log.remove).toMatchObject([{ cause: 'merged' }]);
    expect(ball.position.x - ball.home.x).toBeLessThan(-10);
  },
);

test('a piece that the game pushes along at a slow walk stays a piece', async () => {
  const { destruction, play, log } = await openWreck();
  const { body } = await destruction.drop(CUBE, { position: at(0, 2.05, 0) });
  for (let step = 0; step < 12 * 60; step++) {
    body.setLinvel(at(0.55, body.linvel().y, 0), true);
    await play(1);
  }
  expect(log.remove).toEqual([]);
});
