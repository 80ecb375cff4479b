// A client that sends whatever a test tells it to.
import { decode, encode } from '../../src/features/net/codec.js';
import { Link } from '../../src/features/net/link.js';
import { TO_CLIENT, TO_SERVER } from '../../src/features/net/protocol.js';

export async function rawClient(socket) {
  const messages = [];
  let waiters = [];
  const raw = {
    messages,
    ending: null,
    send: (message) => link.send(message instanceof Uint8Array ? message : encode(TO_SERVER, message)),
    /** Resolves with the next message of that type, or with null if the link ends first. */
    next: (type) => (link.isOpen ? new Promise((resolve) => waiters.push({ type, resolve })) : null),
  };
  const link = new Link(socket, {
    ...{ peer: 'server', timeout: 30, maxMessage: 2 ** 30 },
    onMessage(bytes) {
      const message = decode(TO_CLIENT, bytes);
      messages.push(message);
      waiters = waiters.filter(({ type, resolve }) => type !== message.type || resolve(message));
    },
    onEnd(error) {
      raw.ending = error;
      for (const { resolve } of waiters) resolve(null);
    },
  });
  raw.send({ type: 'join', known: undefined });
  await raw.next('welcome');
  return Object.assign(raw, { link });
}
