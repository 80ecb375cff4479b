// One process of the game's server. Processes that share a Redis server know of each other's rooms.
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { matchMaker, Server, type ServerOptions } from '@colyseus/core';
import { RedisDriver } from '@colyseus/redis-driver';
import { RedisPresence } from '@colyseus/redis-presence';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { PORT, ROOM } from './protocol.js';
import { QuarryRoom, type RoomOptions } from './room.js';

export interface Settings extends RoomOptions {
  /** Without Redis, 0 takes any port that is free. */
  port?: number;
  host?: string;
  /** The URL of the Redis server. */
  redis?: string;
  /** With Redis, the host and port at which clients reach this very process. Default: those that it listens on. */
  address?: string;
}

export interface RunningServer {
  url: string;
  /** Resolves when every world is stored and closed. */
  close(): Promise<void>;
}

export async function startServer(settings: Settings): Promise<RunningServer> {
  const { storageOf, port = PORT, host = '127.0.0.1', redis, address = `${host}:${port}` } = settings;
  const cluster: ServerOptions = redis
    ? { presence: new RedisPresence(redis), driver: new RedisDriver(redis), publicAddress: address }
    : {};
  const http = createServer((_, response) => response.writeHead(404).end());
  const server = new Server({
    ...cluster,
    transport: new WebSocketTransport({ server: http }),
    // A world opens on the process that was asked for it. If Colyseus picked a dead process, it would then never clear
    // that process's rooms from its list.
    selectProcessIdToCreateRoom: async () => matchMaker.processId,
    greet: false,
    gracefullyShutdown: false,
  });
  server.define(ROOM, QuarryRoom, { storageOf }).filterBy(['world']);
  matchMaker.controller.exposedMethods = ['joinOrCreate'];
  await server.listen(port, host);
  return { url: `ws://${host}:${(http.address() as AddressInfo).port}`, close: () => server.gracefullyShutdown(false) };
}
