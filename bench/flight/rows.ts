// The demo's alpine scenery, flown low and fast while digging: frame times, and how much each quality draws.
import type { QualityName } from '../../demo/drawing/quality.js';
import { findAdapter, openScreen, type Screen } from '../headless/renderer.js';
import { openStage } from '../headless/stage.js';
import { duration, median, percentile99, type Row, SEED } from '../measure.js';
import { DIGS_PER_SECOND, type Flight, type Frame, fly, SPEED } from './fly.js';

const [WIDTH, HEIGHT] = [1920, 1080];
const SECONDS = 20;
/** In milliseconds, on an H100 or H200. Other adapters have no target. */
const TARGETS = { interval: 16, karst: 2, encoding: 3, drawing: 7.5 };
const TARGET_ADAPTERS = /h[12]00/i;
const LOW_SHARE = 0.25;
const TITLE = `Flight at ${SPEED} m/s with ${DIGS_PER_SECOND} digs a second`;

type Column = keyof Frame | 'interval';

const column = ({ frames, intervals }: Flight, name: Column): number[] =>
  name === 'interval' ? intervals : frames.map((frame) => frame[name]);
const mean = (values: number[]): number => values.reduce((sum, value) => sum + value) / values.length;
const count = (value: number): string => Math.round(value).toLocaleString('en');

export async function flightRows(): Promise<Row[]> {
  const adapter = await findAdapter();
  if (!adapter?.isHardware) return [{ measure: TITLE, karst: 'skipped: no hardware adapter' }];
  const screen = await openScreen(adapter, WIDTH, HEIGHT);
  try {
    return describeFlights(await flyAt(screen, 'default'), await flyAt(screen, 'low'), adapter.name);
  } finally {
    screen.close();
  }
}

async function flyAt(screen: Screen, quality: QualityName): Promise<Flight> {
  const stage = await openStage(screen, 'alpine', SEED, { quality });
  try {
    return await fly(screen, stage, SECONDS);
  } finally {
    await stage.close();
  }
}

function describeFlights(standard: Flight, low: Flight, adapterName: string): Row[] {
  const spread = (times: number[]): string =>
    `${duration(percentile99(times))} (median ${duration(median(times))}, worst ${duration(Math.max(...times))})`;
  const timeRow = (name: Column, what: string): Row => ({
    measure: `Flight: ${what}, 99th percentile`,
    karst: spread(column(standard, name)),
    peer: `low quality: ${spread(column(low, name))}`,
  });
  const targetRow = (name: keyof typeof TARGETS, what: string, figure = percentile99): Row => ({
    ...timeRow(name, what),
    target: `${figure === median ? 'a median of ' : ''}${TARGETS[name]} ms on an H100 or H200`,
    met: !TARGET_ADAPTERS.test(adapterName) || figure(column(standard, name)) <= TARGETS[name],
  });
  const loadRow = (name: 'triangles' | 'draws'): Row => {
    const [full, reduced] = [standard, low].map((flight) => mean(column(flight, name)));
    return {
      measure: `Flight: ${name} a frame in all passes, mean`,
      karst: `${count(full)} (most ${count(Math.max(...column(standard, name)))})`,
      peer: `low quality: ${count(reduced)} (most ${count(Math.max(...column(low, name)))})`,
      result: (reduced / full).toFixed(3),
      target: `low at most ${LOW_SHARE}`,
      met: reduced / full <= LOW_SHARE,
    };
  };
  const work = ({ frames, intervals, swaps }: Flight): string =>
    `${count(intervals.length)} overlapped and ${count(frames.length)} serial frames, ${swaps.view} view swaps, ${swaps.edit} edit swaps`;
  return [
    {
      measure: `${TITLE}, ${SECONDS} s at ${WIDTH}×${HEIGHT} on ${adapterName}`,
      karst: work(standard),
      peer: `low quality: ${work(low)}`,
    },
    targetRow('interval', 'frame to frame, with one frame in flight'),
    timeRow('whole', 'serial frame, which waits for the GPU to finish it'),
    targetRow('encoding', "of that, three's encoding", median),
    targetRow('drawing', 'of that, waiting for the GPU', median),
    targetRow('karst', "karst's share of the main thread"),
    timeRow('karstAlone', 'that share without garbage collection'),
    loadRow('triangles'),
    loadRow('draws'),
  ];
}
