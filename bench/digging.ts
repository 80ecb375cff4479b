// From the call of a dig to its swap: at rest, and while a second viewer keeps thousands of chunks streaming.
import { createWorld, type World } from 'karst';
import { duration, groundAt, median, type Row, SEED } from './measure.js';
import { testField } from './scenes.js';

const DIGS = 40;
const ROUNDS = 3;
const PAUSE_MILLISECONDS = 10;
const LIMIT = 3;

export async function digToSwap(world: World, index: number): Promise<number> {
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS));
  // A spiral of fresh ground.
  const reach = 5.5 * Math.sqrt(index);
  const center = groundAt(world, reach * Math.cos(2.4 * index), reach * Math.sin(2.4 * index));
  const start = performance.now();
  return new Promise((resolve) => {
    const stop = world.on('swap', ({ cause }) => {
      if (cause !== 'edit') return;
      stop();
      resolve(performance.now() - start);
    });
    void world.edit({ type: 'dig', shape: { type: 'sphere', center, radius: 4 } });
  });
}

export async function diggingRows(): Promise<Row[]> {
  const world = await createWorld({ seed: SEED, terrain: testField });
  world.addViewer({ position: { x: 0, y: 0, z: 0 }, viewDistance: 128, detailDistance: 128 });
  let streaming = false;
  world.on('progress', ({ done, total }) => {
    streaming = done < total;
  });
  const [atRest, busy]: number[][] = [[], []];
  let index = 0;
  for (let round = 0; round < ROUNDS; round++) {
    await world.idle();
    for (let i = 0; i < DIGS; i++) atRest.push(await digToSwap(world, index++));
    const position = { x: 20_000, y: 0, z: 0 };
    const viewer = world.addViewer({ position, viewDistance: 400, detailDistance: 400 });
    while (busy.length < atRest.length) {
      const time = await digToSwap(world, index++);
      if (streaming) busy.push(time);
      else viewer.moveTo({ ...position, z: 1000 * index });
    }
    viewer.remove();
  }
  await world.dispose();
  const ratio = median(busy) / median(atRest);
  return [
    {
      measure: 'Dig of radius 4 to its swap while 4,000 chunks stream, median',
      karst: duration(median(busy)),
      peer: `${duration(median(atRest))} when idle`,
      result: `${ratio.toFixed(1)}×`,
      target: `at most ${LIMIT}×`,
      met: ratio <= LIMIT,
    },
  ];
}
