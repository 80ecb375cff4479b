import { createWorld, field } from 'karst';
import { test, vi } from 'vitest';
import { ball, openScene, RigidBodyDesc } from './rapier/scene.js';
import { expectCollected } from './support/collected.js';
import { FakeWorker } from './support/fake-workers.js';
import { at, engineOf, HILLS, ORIGIN, openWorld } from './support/worlds.js';

test('nothing keeps a world that was disposed while a worker owed it an answer', async () => {
  async function openAndDispose() {
    let isMeshing = false;
    const before = (method) => {
      isMeshing ||= method === 'mesh';
      return isMeshing && new Promise(() => {});
    };
    const createWorker = () => new FakeWorker({ before });
    const world = await createWorld({ workers: 1, createWorker, terrain: { density: field.y } });
    const engine = new WeakRef(engineOf(world));
    world.addViewer({ position: ORIGIN, viewDistance: 32 });
    await vi.waitUntil(() => isMeshing, { timeout: 10_000 });
    await world.dispose();
    return engine;
  }
  await expectCollected([await openAndDispose()]);
});

test('meshes that were made ahead for a body are let go if it never comes', async () => {
  const options = { workers: 1, createWorker: () => new FakeWorker() };
  const { world, rapierWorld, add, run } = await openScene(field.sub(field.y, 8), options);
  const [handle] = engineOf(world).pool.handles;
  const [{ call }, made] = [handle, []];
  handle.call = async (job, slots, edits) => {
    const meshes = await call(job, slots, edits, Infinity);
    made.push(...meshes.filter(Boolean).map((each) => new WeakRef(each)));
    return meshes;
  };
  const body = add(at(8, 9, 8), ball(), RigidBodyDesc.dynamic().setLinvel(100, 0, 0));
  run(1);
  await vi.waitUntil(() => made.length > 0, { timeout: 10_000 });
  rapierWorld.removeRigidBody(body);
  run(601);
  await expectCollected(made);
});

test('a world does not keep the bytes of its last save', async () => {
  const world = await openWorld(HILLS);
  await expectCollected([await world.save().then((bytes) => new WeakRef(bytes))]);
});
