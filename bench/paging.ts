// Worlds of many scattered digs in a fileStore with default options: their memory, their opening, and their pauses.
// Each is opened in a process of its own, since resident memory hardly ever shrinks.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createWorld, type World } from 'karst';
import { fileStore } from 'karst/node';
import { nextTask } from '../src/base/threads/platform.js';
import { duration, groundAt, median, type Row } from './measure.js';
import { LONGEST_MILLISECONDS, longestPause } from './pauses.js';
import { DIGS_PER_CALL, grow, placeOf } from './scattered.js';

const [FEW, MANY] = [20_000, 200_000];
const OPENINGS = 5;
const TARGETS = { megabytes: 300, memory: 1.2, firstEdit: 1.5 };
/** Tells a child process what to measure. */
const TASK = 'KARST_BENCH_PAGING';

interface Task {
  readonly directory: string;
  /** How many digs to visit. With none, the store is only opened, edited and flushed. */
  readonly visits: number;
  readonly hasViewer?: boolean;
}

interface Measured {
  readonly firstEdit: number;
  readonly pause: number;
  readonly megabytes: number;
}

async function measure({ directory, visits, hasViewer }: Task): Promise<Measured> {
  const start = performance.now();
  let world!: World;
  let firstEdit = 0;
  const pause = await longestPause(async () => {
    world = await createWorld({ store: fileStore(directory) });
    await world.edit({
      type: 'dig',
      shape: { type: 'sphere', center: { x: 9, y: -60 * Math.random(), z: 9 }, radius: 4 },
    });
    firstEdit = performance.now() - start;
    await world.flush();
  });
  let bytes = 0;
  if (hasViewer) world.addViewer({ position: groundAt(world, 0, 0) });
  for (let i = 0; i < visits; i++) {
    groundAt(world, ...placeOf(i));
    if (i % DIGS_PER_CALL > 0) continue;
    bytes = Math.max(bytes, process.memoryUsage.rss());
    await nextTask();
  }
  await world.idle();
  bytes = Math.max(bytes, process.memoryUsage.rss());
  await world.dispose();
  return { firstEdit, pause, megabytes: bytes / 1e6 };
}

function inChild(task: Task): Measured {
  const env = { ...process.env, [TASK]: JSON.stringify(task) };
  return JSON.parse(execFileSync(process.execPath, process.argv.slice(1), { encoding: 'utf8', env }));
}

function measureStore(directory: string, digs: number): Measured {
  const openings = Array.from({ length: OPENINGS }, () => inChild({ directory, visits: 0 }));
  return {
    firstEdit: median(openings.map(({ firstEdit }) => firstEdit)),
    pause: median(openings.map(({ pause }) => pause)),
    megabytes: inChild({ directory, visits: digs }).megabytes,
  };
}

const inMegabytes = (value: number): string => `${value.toFixed(0)} MB`;

const memoryRow = (measure: string, megabytes: number): Row => ({
  measure,
  karst: inMegabytes(megabytes),
  target: `at most ${TARGETS.megabytes} MB`,
  met: megabytes <= TARGETS.megabytes,
});

function growthRow(what: string, [few, many]: number[], most: number, show: (value: number) => string): Row {
  return {
    measure: `200,000 against 20,000: ${what}`,
    karst: show(many),
    peer: `${show(few)} with 20,000`,
    result: `${(many / few).toFixed(2)}×`,
    target: `at most ${most}×`,
    met: many / few <= most,
  };
}

export async function pagingRows(): Promise<Row[]> {
  const task = process.env[TASK];
  if (task) return (await measure(JSON.parse(task))) as never;
  const directory = mkdtempSync(join(tmpdir(), 'karst-bench-'));
  try {
    await grow(directory, 0, FEW);
    const few = measureStore(directory, FEW);
    const viewed = inChild({ directory, visits: FEW, hasViewer: true });
    await grow(directory, FEW, MANY);
    const many = measureStore(directory, MANY);
    return [
      memoryRow('20,000 scattered digs in a `fileStore`: peak resident memory, with a ray at each', few.megabytes),
      memoryRow('The same with a viewer that shows them all', viewed.megabytes),
      growthRow(
        'peak resident memory, with a ray at each',
        [few.megabytes, many.megabytes],
        TARGETS.memory,
        inMegabytes,
      ),
      growthRow('from `createWorld` to the first edit', [few.firstEdit, many.firstEdit], TARGETS.firstEdit, duration),
      {
        measure: 'The longest pause in opening, editing and flushing, with 20,000 and 200,000',
        karst: `${duration(few.pause)}, ${duration(many.pause)}`,
        target: `at most ${LONGEST_MILLISECONDS} ms`,
        met: Math.max(few.pause, many.pause) <= LONGEST_MILLISECONDS,
      },
    ];
  } finally {
    rmSync(directory, { recursive: true });
  }
}
