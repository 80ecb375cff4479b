// The multiplayer example's server on a free loopback port, and ways to reach it. All ends with the test.
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { Client } from 'colyseus.js';
import { createWorld } from 'karst';
import { expect, onTestFinished, vi } from 'vitest';
import { joinGame } from '../../demo/examples/multiplayer/client.js';
import { ROOM } from '../../demo/examples/multiplayer/protocol.js';
import { startServer } from '../../demo/examples/multiplayer/server.js';
import { SPAWN, TERRAIN } from '../../demo/examples/multiplayer/site.js';

const HOST = '127.0.0.1';

export async function openQuarry() {
  const world = await createWorld({ terrain: TERRAIN, workers: 1 });
  const server = await startServer({ world, spawn: SPAWN }, { port: 0 });
  onTestFinished(async () => {
    await server.close();
    await world.dispose();
  });
  const url = `ws://${HOST}:${server.port}`;

  async function join(port = server.port) {
    const game = await joinGame(`ws://${HOST}:${port}`);
    onTestFinished(() => game.leave());
    return game;
  }

  /** Joins through a relay that counts the bytes on the wire. */
  async function joinMetered() {
    const bytes = { up: 0, down: 0 };
    const relay = createServer((near) => {
      const far = connect(server.port, HOST);
      near.on('data', (data) => (bytes.up += data.length)).on('error', () => far.destroy());
      far.on('data', (data) => (bytes.down += data.length)).on('error', () => near.destroy());
      near.pipe(far).pipe(near);
    });
    await once(relay.listen(0, HOST), 'listening');
    onTestFinished(() => void relay.close());
    return { ...(await join(relay.address().port)), bytes };
  }

  /** A bare Colyseus client, which can send what the example's client would not. */
  async function joinBare() {
    const room = await new Client(url).join(ROOM);
    room.onMessage('*', () => {});
    const ask = (bytes) =>
      new Promise((resolve) => {
        room.onMessage('answer', ({ refusal }) => resolve(refusal));
        room.send('request', { id: 1, bytes });
      });
    return { room, ask, closed: new Promise((resolve) => room.onLeave(resolve)) };
  }

  async function expectAgreement(...games) {
    const checksum = await world.checksum();
    for (const game of games) {
      await vi.waitFor(() => expect(game.world.revision).toBe(world.revision), { timeout: 30_000, interval: 5 });
      expect(await game.world.checksum()).toBe(checksum);
    }
  }

  return { world, server, url, join, joinMetered, joinBare, expectAgreement };
}
