// `joinWorld`: checks the options, greets the server, and starts a client on the terrain that it sends.
import { checkMembers, invalid } from '../../../base/check.js';
import { KarstError, messageOf } from '../../../base/error.js';
import { unlessAborted } from '../../../base/signal.js';
import { runInSlices } from '../../../base/threads/steps.js';
import { savedFrom } from '../../../terrain/save/records/load.js';
import { WORLD_KEY } from '../../../terrain/save/records/records.js';
import { checkStartOptions, savedSource } from '../../../world/remote.js';
import type { JoinedWorld, JoinOptions, Socket } from '../types.js';
import { Client } from './client.js';
import { Connection } from './connection.js';

/**
 * Joins a world that `serveWorld` shares. The client holds the ground that its viewers and `load` need. Its edits show at
 * once, and resolve with the server's result, or reject with `refused` after they have been taken back.
 *
 * @example
 * ```ts
 * import { joinWorld } from 'karst/net';
 *
 * const socket = new WebSocket('ws://localhost:8080');
 * await new Promise((resolve) => socket.addEventListener('open', resolve));
 * const joined = await joinWorld(socket);
 * joined.addViewer({ position: { x: 0, y: 100, z: 0 } });
 * ```
 */
export async function joinWorld(socket: Socket, options: JoinOptions = {}): Promise<JoinedWorld> {
  const { reconnect, ...others } = checkMembers(options, 'the options', [
    'workers',
    'createWorker',
    'backend',
    'signal',
    'reconnect',
  ]);
  if (reconnect !== undefined && typeof reconnect !== 'function') throw invalid('reconnect', 'a function', reconnect);
  const settings = checkStartOptions(others);
  const { signal } = settings;
  const connection = new Connection(socket, undefined);
  try {
    const { terrain } = await unlessAborted(connection.welcomed, signal);
    const saved = savedFrom("The server's world", new Map(terrain && [[WORLD_KEY, terrain]]));
    const source = await runInSlices(savedSource(saved), signal);
    const client = new Client(connection, source.description, reconnect);
    await client.start(source, settings);
    if (client.loss && !reconnect) await client.world.dispose().then(() => Promise.reject(client.loss));
    return client.world;
  } catch (error) {
    connection.link.close(error instanceof KarstError ? error : new KarstError('disconnected', messageOf(error)));
    throw error;
  }
}
