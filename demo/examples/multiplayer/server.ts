// Serves one world, in one Colyseus room.
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { matchMaker, Server } from '@colyseus/core';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { PORT, ROOM } from './protocol.js';
import { QuarryRoom, type Site } from './room.js';

/** Colyseus's default of 4 kB would disconnect a client that uploads a prop. */
const MAX_PAYLOAD = 256 * 1024;

export interface RunningServer {
  port: number;
  /** Leaves the world to its owner. */
  close(): Promise<void>;
}

/** Port 0 takes any that is free. */
export async function startServer(site: Site, { port = PORT, host = '127.0.0.1' } = {}): Promise<RunningServer> {
  const http = createServer((_, response) => response.writeHead(404).end());
  const transport = new WebSocketTransport({ server: http, maxPayload: MAX_PAYLOAD });
  const server = new Server({ transport, greet: false, gracefullyShutdown: false });
  server.define(ROOM, QuarryRoom, site);
  // Otherwise any client could make more rooms.
  matchMaker.controller.exposedMethods = ['join'];
  await server.listen(port, host);
  await matchMaker.createRoom(ROOM, {});
  return { port: (http.address() as AddressInfo).port, close: () => server.gracefullyShutdown(false) };
}
