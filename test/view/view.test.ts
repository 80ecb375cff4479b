import { TerrainView } from 'karst/three';
import { Box3, MeshBasicMaterial, PerspectiveCamera, Raycaster, Vector3 } from 'three';
import { expect, test, vi } from 'vitest';
import { allSeeingCamera } from './fake-gpu.js';
import { FakeWorld, fakeChunk } from './fake-world.js';
import { createStage, sortedIds } from './stage.js';

const karstError = (code, message) =>
  expect.objectContaining({ name: 'KarstError', code, message: expect.stringMatching(message) });

test('a view of a world that already has chunks shows them', () => {
  const world = new FakeWorld();
  world.swap([fakeChunk(), fakeChunk({ lod: 3 })]);
  expect(sortedIds(createStage({ world }).frame())).toEqual(sortedIds(world.chunks()));
});

test('the viewer takes the options, and follows the camera in the space of the view', () => {
  const { view, camera, frame } = createStage({ viewDistance: 500, detailDistance: 50 });
  view.position.set(100, 0, 0);
  view.scale.setScalar(2);
  camera.position.set(120, 8, -6);
  frame();
  expect(view.viewer).toMatchObject({ viewDistance: 500, detailDistance: 50, position: { x: 10, y: 4, z: -3 } });
});

test('thousands of chunks make few draw objects, and only those in the frustum are drawn', () => {
  const { world, view, camera, settle } = createStage({ camera: new PerspectiveCamera(60, 1, 0.1, 1e5) });
  const row = (sign) =>
    Array.from({ length: 1000 }, (_, i) => fakeChunk({ origin: { x: 0, y: 0, z: sign * (i + 4) * 16 } }));
  const [ahead, behind] = [row(-1), row(1)];
  world.swap([...ahead, ...behind]);
  expect(sortedIds(settle())).toEqual(sortedIds(ahead));
  expect(view.children.length).toBeLessThan(15);
  camera.rotation.y = Math.PI;
  expect(sortedIds(settle())).toEqual(sortedIds(behind));
  view.rotation.y = Math.PI;
  view.position.x = 5;
  view.scale.set(1, 3, 2);
  expect(sortedIds(settle())).toEqual(sortedIds(ahead));
});

test.each([
  [1, 2 ** -8],
  [0.3, 2 ** -10],
  [0.1, 2 ** -11],
])('far out, at voxel size %f, a shared vertex gets the same bits in both chunks', (voxelSize, step) => {
  const snap = (metres) => Math.round(metres / step) * step;
  const far = 6e6 * voxelSize;
  for (const voxelsFromCamera of [0, 48, 1_000_000]) {
    const camera = allSeeingCamera({ x: far + 0.37, y: 0, z: 0 });
    const { world, settle } = createStage({ world: new FakeWorld(voxelSize), camera });
    const shared = snap(far + voxelsFromCamera * voxelSize) + 3 * step;
    const chunkAt = (lod, voxels) => {
      const x = snap(far + (voxelsFromCamera + voxels) * voxelSize);
      return fakeChunk({ lod, origin: { x, y: 0, z: 0 }, positions: [shared - x, 0, 0, 0, 1, 0, 0, 0, 1] });
    };
    world.swap([chunkAt(0, 0), chunkAt(1, -32), chunkAt(2, -61)]);

    const draws = settle();
    expect(draws).toHaveLength(3);
    for (const draw of draws) {
      expect(draw.local(0)).toEqual(draws[0].local(0));
      expect(draw.page.matrixWorld).toEqual(draws[0].page.matrixWorld);
      if (voxelsFromCamera < 100) expect(draw.world(0)[0]).toBe(shared);
    }
  }
});

test("three's rays and bounds meet the chunks on show", () => {
  const { world, view, settle } = createStage({ fadeTime: 0.3 });
  const floorAt = (y) => fakeChunk({ origin: { x: 32, y, z: 0 }, positions: [0, 0, 0, 0, 0, 8, 8, 0, 0] });
  const [gone, upper, lower] = [floorAt(48), floorAt(32), floorAt(16)];
  world.swap([gone, upper, lower]);
  settle();
  world.swap([], [gone], 'edit');
  settle();
  const hits = new Raycaster(new Vector3(33, 100, 1), new Vector3(0, -1, 0)).intersectObject(view);
  expect(hits.map(({ point, object }) => [point.y, object.parent])).toEqual([
    [32, view],
    [16, view],
  ]);
  expect(new Box3().setFromObject(view)).toMatchObject({ min: { x: 32, y: 16, z: 0 }, max: { x: 40, y: 32, z: 8 } });
});

test('the default material draws the colours of the chunks, made linear', () => {
  const { world, frame } = createStage();
  world.swap([fakeChunk()]);
  const [{ page }] = frame();
  expect(page.material).toMatchObject({ isMeshStandardMaterial: true, vertexColors: true });
  expect(page.geometry.attributes.color.getX(0)).toBeCloseTo(0.2159, 3);
});

test('materials, shadow flags and layers reach every chunk', () => {
  const [first, second] = [new MeshBasicMaterial(), new MeshBasicMaterial()];
  const { world, view, frame } = createStage({ material: first });
  world.swap([0, 1, 5].map((lod) => fakeChunk({ lod })));
  const materials = () => frame().map(({ page }) => page.material.id);
  expect(materials()).toEqual([first.id, first.id, first.id]);
  view.material = [first, second];
  expect(materials()).toEqual([first.id, second.id, second.id]);

  view.castShadow = view.receiveShadow = true;
  view.layers.set(3);
  for (const { page } of frame()) {
    expect([page.castShadow, page.receiveShadow, page.layers.mask]).toEqual([true, true, 8]);
  }
});

test("dispose frees the buffers, the viewer and the listener, but not the caller's material", () => {
  const material = new MeshBasicMaterial();
  const onDispose = vi.fn();
  material.addEventListener('dispose', onDispose);
  const { world, view, gpu, camera, frame } = createStage({ material, fadeTime: 0.3 });
  world.swap(Array.from({ length: 500 }, () => fakeChunk()));
  frame();
  expect(gpu.residentBytes).toBeGreaterThan(0);

  view.dispose();
  view.dispose();
  expect([gpu.residentBytes, view.children.length, world.viewers.size, world.listeners.size]).toEqual([0, 0, 0, 0]);
  expect(view.pending).toBe(false);
  expect(onDispose).not.toHaveBeenCalled();
  expect(() => view.update(camera)).toThrow(karstError('disposed', /TerrainView/));
});

test('bad input gets a KarstError that names it, and adds no viewer', () => {
  const world = new FakeWorld();
  expect(() => new TerrainView(undefined)).toThrow(karstError('invalid-argument', /^world/));
  expect(() => new TerrainView(Promise.resolve(world))).toThrow(karstError('invalid-argument', /await createWorld/));
  expect(() => new TerrainView(world, null)).toThrow(karstError('invalid-argument', /^options/));
  for (const material of [null, 'red', {}, [], [new MeshBasicMaterial(), undefined]]) {
    expect(() => new TerrainView(world, { material })).toThrow(karstError('invalid-argument', /^material/));
  }
  for (const fadeTime of [-1, Number.NaN, Infinity, '1', null]) {
    expect(() => new TerrainView(world, { fadeTime })).toThrow(karstError('invalid-argument', /^fadeTime/));
  }
  expect(world.viewers.size).toBe(0);

  const view = new TerrainView(world);
  expect(() => view.update({ x: 0, y: 0, z: 0 })).toThrow(karstError('invalid-argument', /^camera/));
  expect(() => Object.assign(view, { material: 7 })).toThrow(karstError('invalid-argument', /^material/));
});
