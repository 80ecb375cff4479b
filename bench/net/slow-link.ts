// A TCP proxy that delays what passes through it, and limits its rate. Its queue has no end, as a bad router's has not.
import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { SerialQueue } from '../../src/base/serial-queue.js';
import { sleep } from '../../src/base/threads/platform.js';

export interface LinkShape {
  /** In milliseconds, there and back. */
  readonly latency: number;
  readonly bitsPerSecond?: number;
}

const PACKET_BYTES = 1400;

function relay(from: Socket, to: Socket, { latency, bitsPerSecond = Infinity }: LinkShape): void {
  const queue = new SerialQueue();
  let freeAt = 0;
  const pass = (bytes: number, deliver: () => void): void => {
    freeAt = Math.max(freeAt, performance.now()) + (8000 * bytes) / bitsPerSecond;
    const due = freeAt + latency / 2;
    void queue.run(async () => {
      if (due > performance.now()) await sleep(due - performance.now());
      deliver();
    });
  };
  from.setNoDelay();
  from.on('data', (data) => {
    for (let at = 0; at < data.length; at += PACKET_BYTES) {
      const packet = data.subarray(at, at + PACKET_BYTES);
      pass(packet.length, () => to.write(packet));
    }
  });
  from.on('close', () => pass(0, () => to.destroy()));
  from.on('error', () => {});
}

export async function slowLinkTo(port: number, shape: LinkShape): Promise<{ port: number; close(): void }> {
  const proxy = createServer((client) => {
    const server = connect(port, '127.0.0.1');
    relay(client, server, shape);
    relay(server, client, shape);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  return { port: (proxy.address() as AddressInfo).port, close: () => proxy.close() };
}
