// From a client's dig to its swap, over a link with latency, against the same dig in a world of its own.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { createWorld } from 'karst';
import { joinWorld } from 'karst/net';
import { fileStore } from 'karst/node';
import { sleep } from '../../src/base/threads/platform.js';
import { digToSwap, rowOf } from '../digging.js';
import { type Row, SEED } from '../measure.js';
import { testField } from '../scenes.js';
import { connect, serveIfAsked, startServer } from './server.js';
import { slowLinkTo } from './slow-link.js';

const LATENCY = 200;
const DIGS = 300;
/** In milliseconds. Digs come about 15 times a second, so three or so are unconfirmed at any time. */
const REST = 40;
const VIEW = { position: { x: 0, y: 0, z: 0 }, viewDistance: 128, detailDistance: 128 };

export async function predictionRows(): Promise<Row[]> {
  await serveIfAsked();
  const directory = mkdtempSync(`${tmpdir()}/karst-bench-`);
  const options = { seed: SEED, terrain: testField };
  await (await createWorld({ ...options, store: fileStore(directory) })).dispose();
  const server = await startServer(directory);
  const link = await slowLinkTo(server.port, { latency: LATENCY });
  const worlds = [await joinWorld(await connect(link.port)), await createWorld(options)];
  try {
    // The rays that place the digs start 2 km up.
    await worlds[0].load({ min: { x: -128, y: -128, z: -128 }, max: { x: 128, y: 2000, z: 128 } });
    for (const world of worlds) world.addViewer(VIEW);
    await Promise.all(worlds.map((world) => world.idle()));
    const times: number[][] = [[], []];
    for (let index = 0; index < DIGS; index++) {
      for (const i of index % 2 ? [0, 1] : [1, 0]) times[i].push((await digToSwap(worlds[i], index)).time);
      await sleep(REST * 2 * Math.random());
    }
    await worlds[0].flush();
    if (worlds[0].revision !== DIGS) throw new Error('The server has not made every dig.');
    return [
      rowOf(`A client's dig to its swap, with ${LATENCY} ms of latency`, times[0], times[1], 'with no server', 1.2),
    ];
  } finally {
    await Promise.all(worlds.map((world) => world.dispose()));
    link.close();
    await server.stop();
    rmSync(directory, { recursive: true });
  }
}
