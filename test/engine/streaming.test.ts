import { field } from 'karst';
import { expect, test } from 'vitest';
import { FakeWorker, sleep } from '../support/fake-workers.js';
import { seededRandom } from '../support/meshes.js';
import { beyond, distanceBetween, expectSound, fingerprints } from '../support/surface.js';
import { asteroid, at, build, dig, groundAt, HILLS, look, ORIGIN, openWorld } from '../support/worlds.js';

/** Records each swap, with the chunks that the swaps so far add up to. */
function recordSwaps(world) {
  const shown = new Set();
  const swaps = [];
  world.on('swap', (swap) => {
    const known = swap.removed.every((chunk) => shown.delete(chunk));
    for (const chunk of swap.added) shown.add(chunk);
    const own = [...world.chunks()];
    const consistent = known && own.length === shown.size && own.every((chunk) => shown.has(chunk));
    swaps.push({ ...swap, chunks: own, consistent });
  });
  return swaps;
}

const nextSwap = (world, wanted = () => true) =>
  new Promise((resolve) => world.on('swap', (swap) => wanted(swap) && resolve(swap)));

test.each([1, 2, 3, 4, 5])(
  'flight %d stays closed after every swap, though replies are shuffled and workers die',
  async (seed) => {
    const random = seededRandom(seed);
    const point = (reach) => at(...[0, 1, 2].map(() => (random() * 2 - 1) * reach));
    const before = (method, worker) => method !== 'start' && random() < 0.01 && worker.die();
    const after = () => (random() < 0.5 ? undefined : sleep(random() * 12));
    const options = { seed, voxelSize: seed % 2 ? 1 : 0.7 };
    const world = await openWorld(asteroid(22), {
      ...options,
      workers: 1 + (seed % 4),
      createWorker: () => new FakeWorker({ before, after }),
    });
    const swaps = recordSwaps(world);
    const view = { viewDistance: 600, detailDistance: 8 };
    let position = point(40);
    const viewer = world.addViewer({ position, ...view });
    let guest = null;
    const edits = [];
    for (let frame = 0; frame < 120; frame++) {
      const drift = point(7);
      const next = at(position.x * 0.95 + drift.x, position.y * 0.95 + drift.y, position.z * 0.95 + drift.z);
      position = random() < 0.05 ? point(250) : next;
      viewer.moveTo(position);
      if (random() < 0.3) edits.push(world.edit((random() < 0.5 ? dig : build)(point(24), 1 + random() * 8)));
      if (random() < 0.06) {
        guest?.remove();
        guest = random() < 0.7 ? world.addViewer({ position: point(60), viewDistance: 300, detailDistance: 0 }) : null;
      }
      await (frame % 6 === 5 ? world.idle() : sleep(4));
    }
    guest?.remove();
    viewer.remove();
    const applied = (await Promise.all(edits)).flatMap((result) => result.edits);
    const flown = [...swaps];

    for (const cause of ['edit', 'view'])
      expect(flown.filter((swap) => swap.cause === cause).length).toBeGreaterThan(8);
    for (const { chunks, consistent } of flown) {
      expect(consistent).toBe(true);
      if (chunks.length > 0) expectSound(chunks);
    }
    const ids = flown.flatMap(({ added }) => added.map(({ id }) => id));
    expect(new Set(ids).size).toBe(ids.length);
    const fresh = await openWorld(asteroid(22), options);
    await fresh.edit(applied);
    expect(fingerprints(await look(world, ORIGIN, 60))).toEqual(fingerprints(await look(fresh, ORIGIN, 60)));
  },
);

test.each([0, 3])('after 600 digs in a row with %d workers, the chunks are those of a fresh world', async (workers) => {
  const world = await openWorld(HILLS, { workers });
  const view = { position: ORIGIN, viewDistance: 200, detailDistance: 24 };
  world.addViewer(view);
  const random = seededRandom(workers);
  const digs = Array.from({ length: 600 }, () =>
    dig(at(random() * 160 - 80, random() * 50 - 25, random() * 160 - 80), 1 + random() * 3),
  );
  for (const edit of digs) await world.edit(edit);
  await world.idle();
  const fresh = await openWorld(HILLS);
  await fresh.edit(digs);
  expect(fingerprints(world.chunks())).toEqual(fingerprints(await look(fresh, ORIGIN, 200, 24)));
});

test.each([0, 1, 3])('a dig swaps in before 2,000 queued chunks, with %d workers', async (workers) => {
  const world = await openWorld(HILLS, { workers });
  const ground = groundAt(world, 0, 0);
  world.addViewer({ position: ground, viewDistance: 24 });
  await world.idle();
  let progress = null;
  world.on('progress', (latest) => {
    progress = latest;
  });
  const swaps = recordSwaps(world);
  world.addViewer({ position: at(5000, 0, 0), viewDistance: 330, detailDistance: 330 });
  await new Promise((resolve) => world.on('progress', ({ done }) => done > 0 && setImmediate(resolve)));
  world.edit(dig(ground, 4));
  expect(await nextSwap(world)).toMatchObject({ cause: 'edit', revision: 1 });
  expect(progress.done).toBeLessThan(progress.total / 2);
  await world.idle();
  expect(swaps[1].added.length).toBeGreaterThan(2000);
  expect(progress.done).toBe(progress.total);
});

test.each([0, 2])(
  'with a dig always under way, both edits and LOD changes keep landing (%d workers)',
  async (workers) => {
    const world = await openWorld(field.y, { workers });
    const viewer = world.addViewer({ position: ORIGIN, viewDistance: 200, detailDistance: 16 });
    await world.idle();
    const landed = { edit: 0, view: 0 };
    world.on('swap', ({ cause }) => landed[cause]++);
    let x = 0;
    for (; x < 3000 && Math.min(landed.edit, landed.view) < 10; x += 2) {
      viewer.moveTo(at(x, 0, 0));
      await world.edit(dig(at(x, 0, 0), 3));
    }
    expect(Math.min(landed.edit, landed.view)).toBeGreaterThanOrEqual(10);
  },
);

test('the view streams from coarse to fine, open only at its rim, in all three axes', async () => {
  const position = at(10, 5000, -20);
  const world = await openWorld(field.sub(field.x, field.simplex3({ wavelength: 200, amplitude: 9 })));
  const swaps = recordSwaps(world);
  world.addViewer({ position, viewDistance: 300, detailDistance: 20 });
  await world.idle();
  expect(swaps.map(({ chunks }) => Math.min(...chunks.map(({ lod }) => lod)))).toEqual([4, 1, 0]);
  for (const { chunks } of swaps) expectSound(chunks, { atRim: beyond(position, 300) });
});

test('the longest view has not much more than a tenth of it has', async () => {
  const world = await openWorld(field.y);
  const [tenth, whole] = [await look(world, ORIGIN, 2 ** 20 / 10, 48), await look(world, ORIGIN, 2 ** 20, 48)];
  expect(whole.length / tenth.length).toBeLessThan(1.5);
});

test('pacing about remeshes nothing, and walking on remeshes little', async () => {
  const world = await openWorld(field.y);
  const viewer = world.addViewer({ position: at(16, 2, 0), viewDistance: 500, detailDistance: 64 });
  await world.idle();
  const count = [...world.chunks()].length;
  const swaps = [];
  world.on('swap', ({ added }) => swaps.push(added.length));
  for (const x of [12, 20, 12, 20, 40]) {
    expect(swaps).toEqual([]);
    viewer.moveTo(at(x, 2, 0));
    await world.idle();
  }
  expect(swaps).toHaveLength(1);
  expect(swaps[0]).toBeLessThan(count / 4);
});

test('viewers come, change and go', async () => {
  const world = await openWorld(field.y);
  const far = at(3000, 0, 0);
  const [first, second] = [ORIGIN, far].map((position) => world.addViewer({ position, viewDistance: 60 }));
  const countsNear = async () => {
    await world.idle();
    return [ORIGIN, far].map(
      (position) => [...world.chunks()].filter(({ origin }) => distanceBetween(origin, position) < 500).length,
    );
  };
  const [a, b] = await countsNear();
  expect(Math.min(a, b)).toBeGreaterThan(40);
  first.set({ viewDistance: 20 });
  const [smaller, same] = await countsNear();
  expect(smaller).toBeLessThan(a / 2);
  expect(same).toBe(b);
  second.remove();
  expect(await countsNear()).toEqual([smaller, 0]);
  first.remove();
  expect(await countsNear()).toEqual([0, 0]);
});

test('a teleport drops the work for the place that was left', async () => {
  const world = await openWorld(HILLS);
  const swaps = recordSwaps(world);
  const viewer = world.addViewer({ position: ORIGIN, viewDistance: 120, detailDistance: 120 });
  await new Promise((resolve) => world.on('progress', ({ done }) => done > 0 && resolve()));
  viewer.moveTo(at(10_000, 0, 0));
  await world.idle();
  expect(swaps).toHaveLength(1);
  expect(swaps[0].added.every(({ origin }) => origin.x > 9000)).toBe(true);
});

test('a stride that nobody waits for ends in the same chunks', async () => {
  const stride = async (waitForIdle) => {
    const world = await openWorld(HILLS, { workers: 3, createWorker: () => new FakeWorker() });
    const viewer = world.addViewer({ position: ORIGIN, viewDistance: 100, detailDistance: 24 });
    await world.idle();
    viewer.moveTo(at(20, 0, 0));
    await (waitForIdle ? world.idle() : nextSwap(world));
    return fingerprints(world.chunks());
  };
  expect(await stride(false)).toEqual(await stride(true));
});
