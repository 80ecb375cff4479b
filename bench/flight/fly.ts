// Flies the demo's scenery in real time, digging, and notes what each frame costs. The seconds take turns. In
// one, frames run at 60 Hz or less and each waits for the GPU, which tells their parts apart. In the next, they run as
// fast as they can with one in flight, so that the GPU draws a frame while the next is encoded, as in a browser.
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { placeCamera } from '../../demo/world/pose.js';
import { PRESETS } from '../../demo/world/presets.js';
import type { Screen } from '../headless/renderer.js';
import type { Stage } from '../headless/stage.js';
import { createFlightPath } from './path.js';
import { busyTime, drainMicrotasks, holdingThread, releasePolls, watchCollector } from './thread.js';

/** In metres a second. */
export const SPEED = 50;
export const DIGS_PER_SECOND = 10;
const FRAME_MILLISECONDS = 1000 / 60;
/** Flown but not counted, while the JavaScript is being compiled. */
const RUN_UP_SECONDS = 2;
const DIG = { type: 'dig', radius: 4, reach: 150 } as const;
const DIG_DIRECTION = { x: 0, y: -0.4, z: -1 };
const LEAST_HIT_SHARE = 0.75;
/** Polls make garbage, so none is made for this share of the quicker of the last two frames. That can only lengthen one. */
const QUIET_SHARE = 0.75;

/** The measurements of a frame that waited for the GPU. */
export interface Frame {
  /** In milliseconds: from `stream` until the GPU has finished. */
  readonly whole: number;
  /** In milliseconds: the parts of that in which three encodes the frame, and in which the GPU draws it. */
  readonly encoding: number;
  readonly drawing: number;
  /** In milliseconds: `stream`, and all that the thread did since the last frame. */
  readonly karst: number;
  /** The same without the garbage collector's pauses. V8 runs most of them between frames, whoever made the garbage. */
  readonly karstAlone: number;
  /** In all passes. */
  readonly triangles: number;
  readonly draws: number;
}

export interface Flight {
  readonly frames: Frame[];
  /** In milliseconds, with a frame in flight: from the end of one to the end of the next, and so with all that the thread did. */
  readonly intervals: number[];
  readonly swaps: Record<'edit' | 'view', number>;
}

const isOverlapped = (seconds: number): boolean => Math.floor(seconds) % 2 === 1;

export async function fly(screen: Screen, stage: Stage, seconds: number): Promise<Flight> {
  const { world, camera, scenery } = stage;
  const poseAt = createFlightPath(world, SPEED * (RUN_UP_SECONDS + seconds));
  await stage.goTo(poseAt(0));
  await stage.picture();
  await sleep(100);

  const swaps = { edit: 0, view: 0 };
  const records: (Omit<Frame, 'karstAlone'> & { lastEnd: number; drawStart: number })[] = [];
  const intervals: number[] = [];
  let inFlight = Promise.resolve();
  let lastWholes = [0, 0];
  const collector = watchCollector();
  const digs: Promise<unknown>[] = [];
  const start = performance.now();
  let [time, lastTime, lastEnd, lastBusy] = [0, 0, start, busyTime()];
  const stop = world.on('swap', ({ cause }) => {
    if (time >= RUN_UP_SECONDS) swaps[cause]++;
  });
  while (time < RUN_UP_SECONDS + seconds) {
    const frameStart = performance.now();
    const overlaps = isOverlapped(time);
    // The first frame of a turn is partly of the other kind.
    const counts = time >= RUN_UP_SECONDS && overlaps === isOverlapped(lastTime);
    placeCamera(camera, PRESETS.alpine, poseAt(SPEED * time));
    if (digs.length < DIGS_PER_SECOND * time) {
      digs.push(world.editAlongRay({ origin: camera.position, direction: DIG_DIRECTION }, DIG));
    }
    scenery.stream();
    await drainMicrotasks();
    const karst = busyTime() - lastBusy;

    const drawStart = performance.now();
    let encoding = 0;
    const draw = (): void => {
      scenery.draw(time - lastTime);
      encoding = performance.now() - drawStart;
    };
    await holdingThread(
      () => {
        const previous = inFlight;
        inFlight = screen.frame(draw);
        return overlaps ? previous : inFlight;
      },
      frameStart + QUIET_SHARE * Math.min(...lastWholes),
    );
    const frameEnd = performance.now();
    const { triangles, drawCalls: draws } = screen.renderer.info.render;
    const [whole, drawing] = [frameEnd - frameStart, frameEnd - drawStart - encoding];
    if (counts && overlaps) intervals.push(frameEnd - lastEnd);
    else if (counts) records.push({ whole, encoding, drawing, karst, triangles, draws, lastEnd, drawStart });

    lastWholes = [lastWholes[1], whole];
    [lastEnd, lastBusy] = [frameEnd, busyTime()];
    await (overlaps ? nextTurn() : sleep(Math.max(frameStart + FRAME_MILLISECONDS - frameEnd, 1)));
    [lastTime, time] = [time, (performance.now() - start) / 1000];
  }
  stop();
  releasePolls();
  await inFlight;
  await collector.stop();

  const hits = (await Promise.all(digs)).filter((result) => result !== null).length;
  if (hits < LEAST_HIT_SHARE * digs.length) throw new Error(`Only ${hits} of ${digs.length} digs met the ground.`);
  const frames = records.map(({ lastEnd, drawStart, ...frame }) => ({
    ...frame,
    karstAlone: frame.karst - collector.within(lastEnd, drawStart),
  }));
  return { frames, intervals, swaps };
}
