// Joining a world of many edits against one of few, and joining over a slow link.
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { joinWorld } from 'karst/net';
import { duration, median, type Row } from '../measure.js';
import { grow } from '../scattered.js';
import { type BenchServer, connect, serveIfAsked, startServer } from './server.js';
import { slowLinkTo } from './slow-link.js';

const [FEW, MANY] = [10_000, 100_000];
/** In metres. The smaller world's digs reach 2.8 km, so the two worlds are the same as far as this view reads. */
const SHARED_VIEW = 2048;
const POSITION = { x: 0, y: 10, z: 0 };
const JOINS = 7;
const MOST = 1.2;
const SLOW_LINK = { latency: 50, bitsPerSecond: 1e6 };

interface Joined {
  /** Until the ground under the player is shown in full detail, and until the whole view is. */
  readonly playable: number;
  readonly complete: number;
  readonly bytes: number;
  readonly isConnected: boolean;
}

async function measureJoin(port: number, viewDistance?: number): Promise<Joined> {
  const start = performance.now();
  const socket = await connect(port);
  const world = await joinWorld(socket);
  let playable = 0;
  world.on('swap', ({ added }) => {
    if (added.some(({ lod, origin }) => lod === 0 && origin.x === 0 && origin.z === 0))
      playable ||= performance.now() - start;
  });
  world.addViewer({ position: POSITION, ...(viewDistance && { viewDistance }) });
  await world.idle();
  const joined = {
    playable,
    complete: performance.now() - start,
    bytes: socket.received,
    isConnected: world.isConnected,
  };
  await world.dispose();
  return joined;
}

const kilobytes = (bytes: number): string => `${(bytes / 1000).toFixed(0)} kB`;

async function growthRows(servers: BenchServer[]): Promise<Row[]> {
  const joins: Joined[][] = [[], []];
  for (let round = 0; round < JOINS; round++)
    for (const [i, { port }] of servers.entries()) joins[i].push(await measureJoin(port, SHARED_VIEW));
  const rowOf = (what: string, name: 'playable' | 'complete' | 'bytes', show: (value: number) => string): Row => {
    const [few, many] = joins.map((each) => median(each.map((joined) => joined[name])));
    return {
      ...{ measure: `Joining a world of 100,000 digs: ${what}`, karst: show(many), peer: `${show(few)} with 10,000` },
      ...{ result: `${(many / few).toFixed(2)}×`, target: `at most ${MOST}×`, met: many / few <= MOST },
    };
  };
  return [
    rowOf('until it is playable', 'playable', duration),
    rowOf('until a view of 2 km is complete', 'complete', duration),
    rowOf('the bytes of that view', 'bytes', kilobytes),
  ];
}

async function slowRow(server: BenchServer): Promise<Row> {
  const link = await slowLinkTo(server.port, SLOW_LINK);
  await server.report();
  const { playable, complete, bytes, isConnected } = await measureJoin(link.port);
  const { drops, longestPing } = await server.report();
  link.close();
  return {
    measure: 'Joining that world at 1 Mbit/s, with the default view of 4 km',
    karst: `playable in ${duration(playable)}; ${kilobytes(bytes)} in ${duration(complete)}; longest ping ${duration(longestPing)}`,
    target: 'stays connected',
    met: isConnected && drops === 0,
  };
}

export async function joinRows(): Promise<Row[]> {
  await serveIfAsked();
  const directory = mkdtempSync(join(tmpdir(), 'karst-bench-'));
  const [few, many] = ['few', 'many'].map((name) => join(directory, name));
  await grow(few, 0, FEW);
  cpSync(few, many, { recursive: true });
  await grow(many, FEW, MANY);
  const servers = [await startServer(few), await startServer(many)];
  try {
    return [...(await growthRows(servers)), await slowRow(servers[1])];
  } finally {
    await Promise.all(servers.map((server) => server.stop()));
    rmSync(directory, { recursive: true });
  }
}
