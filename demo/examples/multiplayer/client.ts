// A replica of the server's world. It needs no DOM, so a bot or a test can use it too.
import { Client, type Room } from 'colyseus.js';
import {
  createWorld,
  decodeEdits,
  decodeModel,
  type Edit,
  encodeEdits,
  type Vec3,
  type VoxelModel,
  type World,
} from 'karst';
import { type Answer, type Applied, type EditRequest, modelsIn, ROOM, type Welcome } from './protocol.js';

export interface Game {
  /** To draw and to query. An edit made on it directly would part it from the server's. */
  readonly world: World;
  readonly position: Vec3;
  /** Resolves with the reason when the connection has ended. The world then stays as it is. */
  readonly ended: Promise<string>;
  /** Resolves with null when the server has applied the edit and `world` has it queued, or with why it did not. */
  request(edit: Edit): Promise<string | null>;
  leave(): Promise<void>;
}

/** Applies the server's edits to the snapshot's world. Those that come while it opens wait their turn. */
function replicate(
  room: Room,
  opening: Promise<World>,
  known: Map<string, VoxelModel>,
  fail: (why: unknown) => void,
): void {
  let last: number | undefined;
  room.onMessage<Applied>('applied', ({ revision, bytes, keep }) => {
    const apply = async (world: World): Promise<void> => {
      // The server is trusted, and the undo of a large dig can be past the default limit.
      const edits = decodeEdits(bytes, known, { maxMemory: Infinity });
      // Even an edit that the snapshot holds may bring a model that later ones name.
      for (const model of modelsIn(edits)) if (keep.includes(model.id)) known.set(model.id, model);
      last ??= world.revision;
      if (revision <= last) return;
      if (revision !== ++last) throw new Error(`Revision ${last} was lost.`);
      await world.edit(edits);
    };
    opening.then(apply).catch(fail);
  });
}

export async function joinGame(url: string): Promise<Game> {
  const room = await new Client(url).join(ROOM);
  const known = new Map<string, VoxelModel>();
  const waiting = new Map<number, (refusal: string | null) => void>();
  let lastId = 0;
  let failure: unknown;

  const ended = new Promise<string>((resolve) => {
    room.onLeave((code) => {
      resolve(`Disconnected (${failure ?? code}).`);
      for (const settle of waiting.values()) ended.then(settle);
    });
  });
  const fail = (why: unknown): void => {
    failure ??= why;
    room.connection.close();
  };
  const welcome = new Promise<Welcome>((resolve, reject) => {
    room.onMessage('welcome', resolve);
    ended.then((reason) => reject(new Error(reason)));
  });
  const opening = welcome.then(({ snapshot, models }) => {
    for (const model of models.map(decodeModel)) known.set(model.id, model);
    // Undo is the server's, so a replica keeps no history.
    return createWorld({ snapshot, undoMemory: 0 });
  });
  opening.catch(fail);
  replicate(room, opening, known, fail);
  room.onMessage<Answer>('answer', ({ id, refusal }) => {
    waiting.get(id)?.(refusal);
    waiting.delete(id);
  });

  const world = await opening;
  return {
    world,
    position: (await welcome).position,
    ended,
    async request(edit) {
      if (!room.connection.isOpen) return ended;
      const id = ++lastId;
      room.send('request', { id, bytes: encodeEdits([edit], known) } satisfies EditRequest);
      return new Promise((resolve) => waiting.set(id, resolve));
    },
    async leave() {
      room.connection.close();
      await ended;
      await world.dispose();
    },
  };
}
