// Finds a world's room. Any process will say which one has it, or else open it.
import { Client, type Room } from 'colyseus.js';
import { type JoinRequest, ROOM } from './protocol.js';

/** In milliseconds. Colyseus takes about 5 s to give up on a dead process, and a stalled one never answers. */
const TIMEOUT = 15_000;
/** A server that takes this long to fail was waiting for another process to give up the world, so it is asked again. */
const SLOW_FAILURE = 1500;
/** Longer than the lease of a process that has stalled. */
const PATIENCE = 60_000;

function ask(server: string, request: JoinRequest): Promise<Room> {
  const joining = new Client(server).joinOrCreate(ROOM, request);
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      reject(new Error('no answer'));
      joining.then((late) => late.connection.close(), reject);
    }, TIMEOUT);
    joining.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** Asks each server in turn. The first is picked at random, which spreads the worlds over them. */
export async function findRoom(servers: readonly string[], request: JoinRequest): Promise<Room> {
  const first = Math.floor(Math.random() * servers.length);
  const queue = [...servers.slice(first), ...servers.slice(0, first)];
  const failures = new Map<string, string>();
  const deadline = performance.now() + PATIENCE;
  for (const server of queue) {
    const asked = performance.now();
    try {
      return await ask(server, request);
    } catch (error) {
      failures.set(server, `${server}: ${(error as Error).message || 'no connection'}`);
      const now = performance.now();
      if (now - asked > SLOW_FAILURE && now < deadline) queue.push(server);
    }
  }
  throw new Error(`Could not join the world "${request.world}". ${[...failures.values()].join('; ')}`);
}
