// A hundred players on real sockets, who walk over 4 km of the default terrain and each dig once a second. They speak the
// whole protocol, but mesh nothing, so that the machine is left to the server.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { createWorld, encodeEdits, type Vec3, type World } from 'karst';
import { fileStore } from 'karst/node';
import { sleep } from '../../src/base/threads/platform.js';
import { Connection } from '../../src/features/net/client/connection.js';
import { interestOf } from '../../src/features/net/interest.js';
import { type Rings, ringsFor } from '../../src/terrain/lod/rings.js';
import { duration, groundAt, median, percentile99, type Row, SEED } from '../measure.js';
import { connect, type ServerReport, serveIfAsked, startServer } from './server.js';

const PLAYERS = 100;
const MINUTES = 5;
/** In metres: the side of the players' square, a second's walk, a dig's radius, and the default viewer. */
const SIDE = 4000;
const STRIDE = 4;
const RADIUS = 3;
const VIEW = { viewDistance: 4096, detailDistance: 96 };
/** The server keeps up if confirmations stay under this many milliseconds, and levels off if the last two minutes add this share. */
const TARGETS = { confirmation: 1000, growth: 0.1 };

/** Each player starts on a grid, and walks a slow curve. */
function pathOf(world: World, player: number): Vec3[] {
  const across = Math.sqrt(PLAYERS);
  let [x, z] = [player % across, Math.floor(player / across)].map((index) => SIDE * ((index + 0.5) / across - 0.5));
  return Array.from({ length: 60 * MINUTES }, (_, second) => {
    const heading = 2.4 * player + second / 60;
    [x, z] = [x + STRIDE * Math.cos(heading), z + STRIDE * Math.sin(heading)];
    return groundAt(world, x, z);
  });
}

/** Returns the bytes that it received, and notes how long each dig took to be confirmed. */
async function play(port: number, path: Vec3[], start: number, confirmations: number[]): Promise<number> {
  await sleep(start - performance.now());
  const socket = await connect(port);
  const connection = new Connection(socket, undefined);
  await connection.welcomed;
  const sentAt = new Map<number, number>();
  connection.listen({
    onMessage(message) {
      if (message.type === 'stored') confirmations.push(performance.now() - (sentAt.get(message.serial) as number));
    },
    onEnd() {},
  });
  let [rings, asked]: [Rings, string] = [[], ''];
  for (const [serial, position] of path.entries()) {
    await sleep(start + 1000 * serial - performance.now());
    rings = ringsFor({ position, ...VIEW }, rings);
    const viewers = [interestOf(rings)];
    if (asked !== JSON.stringify(viewers))
      connection.send({ type: 'interest', serial, isWaiting: false, viewers, sectors: [] });
    asked = JSON.stringify(viewers);
    sentAt.set(serial, performance.now());
    const edits = encodeEdits([{ type: 'dig', shape: { type: 'sphere', center: position, radius: RADIUS } }]);
    connection.send({ type: 'edit', serial, isUndoable: true, stroke: undefined, isShown: true, edits });
  }
  await sleep(2 * TARGETS.confirmation);
  socket.close();
  return socket.received;
}

function rowsOf(confirmations: number[], bytes: number[], minutes: ServerReport[]): Row[] {
  const slowest = percentile99(confirmations);
  const rate = (total: number): string => `${(total / 60 / MINUTES / 1000).toFixed(1)} kB`;
  const each = (show: (report: ServerReport) => string): string => minutes.map(show).join(', ');
  const [earlier, last] = [minutes[MINUTES - 3], minutes[MINUTES - 1]];
  return [
    {
      measure: '100 players who each dig once a second: from sending to confirmation',
      karst: `${duration(median(confirmations))}; 99% within ${duration(slowest)}; ${confirmations.length} digs`,
      target: `all ${60 * MINUTES * PLAYERS}, and 99% within ${duration(TARGETS.confirmation)}`,
      met: confirmations.length === 60 * MINUTES * PLAYERS && slowest <= TARGETS.confirmation && last.drops === 0,
    },
    { measure: 'Bytes a second to each client', karst: `${rate(median(bytes))}; at most ${rate(Math.max(...bytes))}` },
    { measure: "The server's cores in use, by minute", karst: each(({ processor }) => processor.toFixed(2)) },
    { measure: 'Of those, its calling thread', karst: each(({ callingThread }) => callingThread.toFixed(2)) },
    { measure: 'Its longest pause, by minute', karst: each(({ longestDelay }) => duration(longestDelay)) },
    {
      measure: 'Its resident memory, by minute',
      karst: `${each(({ resident }) => (resident / 1e6).toFixed(0))} MB`,
      result: `${(last.resident / earlier.resident).toFixed(2)}× in the last two minutes`,
      target: `at most ${1 + TARGETS.growth}×`,
      met: last.resident / earlier.resident <= 1 + TARGETS.growth,
    },
  ];
}

export async function crowdRows(): Promise<Row[]> {
  await serveIfAsked();
  const directory = mkdtempSync(`${tmpdir()}/karst-bench-`);
  const world = await createWorld({ seed: SEED, store: fileStore(directory) });
  const paths = Array.from({ length: PLAYERS }, (_, player) => pathOf(world, player));
  await world.dispose();
  const server = await startServer(directory);
  try {
    const [start, confirmations, minutes] = [performance.now(), [] as number[], [] as ServerReport[]];
    const playing = Promise.all(
      paths.map((path, i) => play(server.port, path, start + (1000 * i) / PLAYERS, confirmations)),
    );
    while (minutes.length < MINUTES) {
      await sleep(start + 60_000 * (minutes.length + 1) - performance.now());
      minutes.push(await server.report());
    }
    return rowsOf(confirmations, await playing, minutes);
  } finally {
    await server.stop();
    rmSync(directory, { recursive: true });
  }
}
