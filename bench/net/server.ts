// A server with default options on a fileStore, in a process of its own, and real sockets to it.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { monitorEventLoopDelay, performance } from 'node:perf_hooks';
import { createWorld } from 'karst';
import { serveWorld } from 'karst/net';
import { fileStore } from 'karst/node';
import { WebSocket, WebSocketServer } from 'ws';

/** Tells a child process which store to serve. */
const DIRECTORY = 'KARST_BENCH_SERVED';
/** As Colyseus does by default: a ping every three seconds, and the end of a client that leaves two unanswered. */
const PINGS = { interval: 3000, unanswered: 2 };

/** Since the last report. Times are in milliseconds. */
export interface ServerReport {
  readonly revision: number;
  readonly drops: number;
  readonly resident: number;
  /** Of all the threads, and of the calling thread, as shares of one core. */
  readonly processor: number;
  readonly callingThread: number;
  readonly longestDelay: number;
  readonly longestPing: number;
}

export interface BenchServer {
  readonly port: number;
  report(): Promise<ServerReport>;
  stop(): Promise<unknown>;
}

async function serve(directory: string): Promise<never> {
  const world = await createWorld({ store: fileStore(directory) });
  let [drops, longestPing, players] = [0, 0, 0];
  const server = serveWorld(world, { allow: () => true, onDrop: () => drops++ });
  const sockets = new WebSocketServer({ host: '127.0.0.1', port: 0, maxPayload: 4096 });
  sockets.on('connection', (socket) => {
    const pings: number[] = [];
    const timer = setInterval(() => {
      if (pings.push(performance.now()) <= PINGS.unanswered) return socket.ping();
      drops++;
      socket.terminate();
    }, PINGS.interval);
    socket.on('pong', () => {
      longestPing = Math.max(longestPing, performance.now() - (pings.shift() as number));
    });
    socket.on('close', () => clearInterval(timer));
    server.accept(socket, players++);
  });
  await once(sockets, 'listening');
  const delays = monitorEventLoopDelay();
  delays.enable();
  let last = { time: performance.now(), usage: process.cpuUsage(), loop: performance.eventLoopUtilization() };
  process.on('message', () => {
    const { user, system } = process.cpuUsage(last.usage);
    process.send?.({
      ...{ revision: world.revision, drops, longestPing, resident: process.memoryUsage.rss() },
      processor: (user + system) / 1000 / (performance.now() - last.time),
      callingThread: performance.eventLoopUtilization(last.loop).utilization,
      longestDelay: delays.max / 1e6,
    } satisfies ServerReport);
    last = { time: performance.now(), usage: process.cpuUsage(), loop: performance.eventLoopUtilization() };
    longestPing = 0;
    delays.reset();
  });
  process.send?.((sockets.address() as AddressInfo).port);
  await once(process, 'disconnect');
  await world.dispose();
  process.exit();
}

/** Each benchmark that starts a server awaits this first. In the server's process it never returns. */
export async function serveIfAsked(): Promise<void> {
  const directory = process.env[DIRECTORY];
  if (directory) await serve(directory);
}

export async function startServer(directory: string): Promise<BenchServer> {
  const child = fork(process.argv[1], process.argv.slice(2), { env: { ...process.env, [DIRECTORY]: directory } });
  const [port] = await once(child, 'message');
  return {
    port,
    async report() {
      child.send('report');
      return (await once(child, 'message'))[0];
    },
    stop() {
      child.disconnect();
      return once(child, 'exit');
    },
  };
}

/** An open socket that counts the bytes of its messages. */
export async function connect(port: number): Promise<WebSocket & { received: number }> {
  const socket = Object.assign(new WebSocket(`ws://127.0.0.1:${port}`), { received: 0 });
  socket.on('message', (data: Buffer) => {
    socket.received += data.length;
  });
  await once(socket, 'open');
  return socket;
}
