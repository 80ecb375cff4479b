import { readFileSync } from 'node:fs';
import { decodeEdits, encodeEdits, field } from 'karst';
import { expect, test } from 'vitest';
import { crc32 } from '../../src/base/crc.js';
import { seededRandom } from '../support/meshes.js';
import { expectRefusal } from '../support/refusal.js';
import { distanceBetween } from '../support/surface.js';
import { at, dig, ORIGIN } from '../support/worlds.js';
import { CUBE, cut, FELL, KEEP, openWreck, PILLAR } from './wreck.js';

const idsOf = ({ pieces }) => pieces().map(({ id, model, revision }) => `${id} ${model.id} ${revision}`);

/** The recipe of docs/guides/multiplayer.md. */
async function join(server) {
  const [sent, inbox] = [new Set(), []];
  const send = (edits) => inbox.push({ pieces: server.destruction.encode(sent), edits });
  server.world.on('edit', ({ edits }) => send(encodeEdits(edits)));
  const client = await openWreck(
    field.y,
    { replica: true, restTime: 0, maxPieces: 1 },
    { snapshot: await server.world.save() },
  );
  async function receive() {
    send();
    for (const { pieces, edits } of inbox.splice(0)) {
      await Promise.all([client.destruction.sync(pieces), edits && client.world.edit(decodeEdits(edits))]);
    }
  }
  return { ...client, receive };
}

test('replicas follow a server through blasts, cuts, merges and undos, in step with their terrain', async () => {
  const server = await openWreck(PILLAR, { restTime: 0.3, maxPieces: 12 });
  const atRevision = new Map();
  server.world.on('edit', ({ revision }) => atRevision.set(revision, idsOf(server)));
  const clients = [await join(server)];
  const seen = new Map();
  clients[0].world.on('edit', ({ revision }) => seen.set(revision, idsOf(clients[0])));
  const deeds = [
    () => server.world.edit(FELL),
    () => server.destruction.dig(cut(at(0.5, 5, 0), 2, 30, 20)),
    () => server.destruction.drop(CUBE, { position: at(20, 10, 0), angularVelocity: at(1, 2, 3) }),
    () => server.destruction.explode({ position: at(-20, 0, 0), radius: 4 }),
    async () => clients.push(await join(server)),
    () => server.world.undo(),
    () => server.world.redo(),
    () => server.play(120),
  ];
  for (const deed of deeds) {
    await deed();
    await server.play(25);
    for (const client of clients) {
      await client.play(5);
      await client.receive();
      expect(await client.world.checksum()).toBe(await server.world.checksum());
      expect(idsOf(client)).toEqual(idsOf(server));
      for (const [i, { body }] of client.pieces().entries()) {
        const original = server.pieces()[i].body;
        expect(distanceBetween(body.translation(), original.translation())).toBeLessThan(0.03);
        expect(distanceBetween(body.linvel(), original.linvel())).toBeLessThan(0.01);
      }
    }
  }
  expect(seen).toEqual(atRevision);
  const farewells = ({ log }) => log.remove.map(({ piece, cause, revision }) => `${piece.id} ${cause} ${revision}`);
  expect(farewells(server)).toEqual(expect.arrayContaining(farewells(clients[0])));
  expect(new Set(clients[0].log.remove.map(({ cause }) => cause))).toEqual(new Set(['broken', 'merged', 'undone']));
});

test('a message waits for its terrain, and a model travels once', async () => {
  const server = await openWreck(PILLAR, KEEP);
  const client = await openWreck(PILLAR, { replica: true });
  const sent = new Set();
  const { edits } = await server.world.edit(FELL);
  await server.destruction.drop(CUBE, { position: at(20, 10, 0), velocity: at(30, 20, 10) });
  const first = server.destruction.encode(sent);
  await client.destruction.sync(first);
  expect(client.pieces()).toEqual([]);
  await client.world.edit(edits);
  expect(idsOf(client)).toEqual(idsOf(server));

  expect(first.length).toBeGreaterThan(400);
  expect(server.destruction.encode(sent).length).toBeLessThan(8 + 2 * 36);
  await server.destruction.drop(CUBE, { position: at(40, 10, 0) });
  const again = server.destruction.encode(sent);
  expect(again.length).toBeLessThan(200);
  await client.destruction.sync(again);
  expect(idsOf(client)).toEqual(idsOf(server));

  const stranger = await openWreck(PILLAR, { replica: true });
  await expectRefusal(() => stranger.destruction.sync(again), 'unknown-model', 'has not been sent');
  const [{ destruction }, [piece]] = [client, client.pieces()];
  for (const call of [
    () => destruction.explode({ position: ORIGIN, radius: 3 }),
    () => destruction.dig(dig(ORIGIN, 3)),
    () => destruction.drop(CUBE, { position: ORIGIN }),
    () => destruction.merge(piece),
    () => destruction.remove(piece),
  ]) {
    await expectRefusal(call, 'unsupported', 'A replica cannot');
  }
});

test('a damaged message is refused and changes nothing, even with a true checksum', async () => {
  const server = await openWreck(field.y, KEEP);
  const client = await openWreck(field.y, { replica: true });
  const [sent, random] = [new Set(), seededRandom(1)];
  await server.destruction.drop(CUBE, { position: at(0, 10, 0) });
  await client.destruction.sync(server.destruction.encode(sent));
  await server.destruction.drop(CUBE, { position: at(9, 10, 0), velocity: at(1, 2, 3) });
  const good = server.destruction.encode(sent);
  for (let length = 0; length < good.length; length++) {
    await expectRefusal(() => client.destruction.sync(good.subarray(0, length)), 'invalid-file', 'damaged');
  }
  await expectRefusal(() => client.destruction.sync('pieces'), 'invalid-argument', 'bytes');
  let refused = 0;
  for (let round = 0; round < 80; round++) {
    const bytes = good.with(Math.floor(random() * (good.length - 4)), Math.floor(random() * 256));
    new DataView(bytes.buffer).setInt32(bytes.length - 4, crc32(bytes.subarray(0, -4)), true);
    const before = idsOf(client);
    await client.destruction.sync(bytes).catch((error) => {
      refused++;
      expect(error.name).toBe('KarstError');
      expect(idsOf(client)).toEqual(before);
    });
    client.run(1);
  }
  expect(refused).toBeGreaterThan(10);
  await client.destruction.sync(server.destruction.encode());
  expect(
    client
      .pieces()
      .map(({ id }) => id)
      .sort(),
  ).toEqual(
    server
      .pieces()
      .map(({ id }) => id)
      .sort(),
  );
});

test('a message of version 2 is read, and one of version 1, which has no distant pieces', async () => {
  const replica = await openWreck(field.y, { replica: true });
  await replica.destruction.sync(readFileSync(new URL('../fixtures/pieces-message-v2.bin', import.meta.url)));
  const places = [at(1.5, 20, -3), at(3_000_000.01, 20, -3)];
  expect(replica.pieces().map(({ position }, i) => distanceBetween(position, places[i]) < 1e-5)).toEqual([true, true]);

  const old = await openWreck(field.y, { replica: true });
  await old.destruction.sync(readFileSync(new URL('../fixtures/pieces-message-v1.bin', import.meta.url)));
  expect(old.pieces().map(({ position }) => distanceBetween(position, places[0]) < 1e-5)).toEqual([true]);
});
