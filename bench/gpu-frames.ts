// The two back ends while the demo's scenery is drawn at 60 Hz on the same device: how soon a dig shows, and what
// streaming a new landscape does to the frames.
import { setTimeout as sleep } from 'node:timers/promises';
import { createGpuBackend } from 'karst/gpu';
import { findAdapter, openScreen, type Screen } from './headless/renderer.js';
import { openStage, type Stage } from './headless/stage.js';
import { duration, groundAt, median, type Row, SEED } from './measure.js';

const FRAME_MILLISECONDS = 1000 / 60;
const DIGS = 40;
const TELEPORTS = 4;

interface Timings {
  readonly digs: number[];
  /** From a frame's submission until the GPU has finished it. */
  readonly frames: number[];
  readonly landscapes: number[];
}

/** `work` runs beside the frames. */
async function whileDrawing(screen: Screen, { scenery }: Stage, work: () => Promise<void>): Promise<number[]> {
  const waits: number[] = [];
  let isDone = false;
  const done = work().finally(() => {
    isDone = true;
  });
  while (!isDone) {
    const start = performance.now();
    scenery.stream();
    const drawn = screen.frame(() => scenery.draw(FRAME_MILLISECONDS / 1000));
    const submitted = performance.now();
    await drawn;
    waits.push(performance.now() - submitted);
    await sleep(Math.max(start + FRAME_MILLISECONDS - performance.now(), 0));
  }
  await done;
  return waits;
}

async function measure(screen: Screen, onGpu: boolean): Promise<Timings> {
  const backend = onGpu ? await createGpuBackend({ device: screen.device }) : null;
  const stage = await openStage(screen, 'alpine', SEED, { quality: 'default' }, backend);
  const { world, camera, scenery } = stage;
  const [digs, landscapes]: number[][] = [[], []];
  await stage.goTo({ eye: { x: 0, y: groundAt(world, 0, 0).y + 15, z: 0 }, yaw: 0, pitch: -12 });
  await stage.picture();
  await whileDrawing(screen, stage, async () => {
    for (let i = 0; i < DIGS; i++) {
      // Out of step with the frames.
      await sleep(50 + (i % 17));
      const center = groundAt(world, 9 * (i % 7) - 27, -9 * Math.floor(i / 7));
      const start = performance.now();
      const swapped = new Promise((resolve) => world.on('swap', resolve));
      await Promise.all([world.edit({ type: 'dig', shape: { type: 'sphere', center, radius: 4 } }), swapped]);
      digs.push(performance.now() - start);
    }
  });
  const frames = await whileDrawing(screen, stage, async () => {
    for (let i = 1; i <= TELEPORTS; i++) {
      const ground = groundAt(world, 20_000 * i, 0);
      camera.position.set(ground.x, ground.y + 15, ground.z);
      const start = performance.now();
      scenery.stream();
      await world.idle();
      landscapes.push(performance.now() - start);
    }
  });
  if (onGpu && world.meshedOn !== 'gpu') throw new Error('The GPU gave the world up.');
  await stage.close();
  backend?.dispose();
  return { digs, frames, landscapes };
}

export async function gpuFramesRows(): Promise<Row[]> {
  const adapter = await findAdapter();
  if (!adapter?.isHardware) return [{ measure: 'Back ends while drawing', karst: 'skipped: no hardware adapter' }];
  const screen = await openScreen(adapter, 1920, 1080);
  try {
    const [cpu, own] = [await measure(screen, false), await measure(screen, true)];
    const spread = (times: number[]): string => `${duration(median(times))} (worst ${duration(Math.max(...times))})`;
    const row = (name: keyof Timings, what: string): Row => ({
      measure: `While drawing on ${adapter.name}: ${what}, median`,
      karst: `GPU: ${spread(own[name])}`,
      peer: `CPU: ${spread(cpu[name])}`,
      result: `${(median(cpu[name]) / median(own[name])).toFixed(1)}×`,
    });
    return [
      row('digs', 'a dig of radius 4 to its swap'),
      row('landscapes', 'a teleport to the whole landscape'),
      row('frames', "a frame's wait for the GPU during that"),
    ];
  } finally {
    screen.close();
  }
}
