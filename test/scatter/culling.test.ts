import { setTimeout as sleep } from 'node:timers/promises';
import { ArrayCamera, Frustum, Matrix4, OrthographicCamera, PerspectiveCamera, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { at, dig } from '../support/worlds.js';
import { drawn, FLAT, layer, looksOf, openScatter, openWorld, ROLLING, settle } from './support.js';

const LAYERS = [layer([25, 80], { density: 0.25, scale: [0.5, 3], lean: 30 })];

function frustumOf(camera) {
  camera.updateMatrixWorld();
  return new Frustum().setFromProjectionMatrix(camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse));
}

/** Draws as a renderer does. Returns the share of instances drawn, and how many in the frustum were left out. */
function draw(scatter, camera) {
  const frustum = frustumOf(camera);
  const [matrix, point] = [new Matrix4(), new Vector3()];
  let [all, shown, missed] = [0, 0, 0];
  scatter.updateMatrixWorld();
  for (const mesh of scatter.children) {
    let count = 0;
    if (!mesh.frustumCulled || mesh.intersectsFrustum(frustum)) {
      mesh.onBeforeRender({}, {}, camera);
      count = mesh.count;
      mesh.onAfterRender({});
    }
    for (let i = count; i < mesh.count; i++) {
      mesh.getMatrixAt(i, matrix).premultiply(mesh.matrixWorld);
      if ([0, 2].some((y) => frustum.containsPoint(point.set(0.1, y, 0.1).applyMatrix4(matrix)))) missed++;
    }
    [all, shown] = [all + mesh.count, shown + count];
  }
  return { share: shown / all, missed };
}

/** A small shadow map's camera, with a low sun. */
function mapAround(position) {
  const camera = new OrthographicCamera(-4, 4, 4, -4, -10, 500);
  camera.lookAt(3, -1, 2);
  camera.position.copy(position);
  return camera;
}

async function openSettled(density = FLAT) {
  const world = await openWorld({ density });
  const scatter = openScatter(world, LAYERS);
  const camera = new PerspectiveCamera(50, 1.5, 0.1, 500);
  camera.position.set(0, 3, 0);
  await settle(scatter, camera.position);
  return { world, scatter, camera };
}

test('flying, turning and digging, no pass loses an instance that it sees, and most that it does not are culled', async () => {
  const { world, scatter, camera } = await openSettled(ROLLING);
  scatter.position.set(40, 2, -30);
  scatter.rotation.y = 1;
  scatter.scale.setScalar(1.5);
  const shares = { view: [], map: [] };
  for (let frame = 0; frame < 120; frame++) {
    camera.position.set(frame / 2, 12, 0);
    camera.rotation.y += frame % 40 === 39 ? 2.5 : 0.03;
    if (frame % 20 === 0) await world.edit(dig(at(frame / 4, 0, 10), 8));
    scatter.update(camera);
    await sleep(0);
    for (const [pass, from] of Object.entries({ map: mapAround(camera.position), view: camera })) {
      const { share, missed } = draw(scatter, from);
      expect(missed).toBe(0);
      shares[pass].push(share);
    }
  }
  const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];
  expect(median(shares.view)).toBeLessThan(0.6);
  expect(median(shares.map)).toBeLessThan(0.3);

  const eye = scatter.worldToLocal(camera.position.clone());
  expect(looksOf(await settle(scatter, camera.position))).toEqual(
    looksOf(await settle(openScatter(world, LAYERS), eye)),
  );
});

test('a level that a pass does not see is skipped, but only after its first frames', async () => {
  const { scatter, camera } = await openSettled();
  camera.rotation.x = -Math.PI / 2;
  const frustum = frustumOf(camera);
  const takePart = () => scatter.children.map((mesh) => !mesh.frustumCulled || mesh.intersectsFrustum(frustum));
  expect(takePart()).toEqual([true, true]);
  for (let frame = 0; frame < 70; frame++) {
    draw(scatter, camera);
    scatter.update(camera);
  }
  expect(takePart()).toEqual([true, false]);
});

test('a small shadow map skips a far level, although the cells of that level reach into it', async () => {
  const { scatter, camera } = await openSettled();
  const above = new OrthographicCamera(-9, 9, 9, -9, -50, 50).rotateX(-Math.PI / 2);
  for (let x = 0; x < 14; x += 2) {
    above.position.x = camera.position.x = x;
    await settle(scatter, camera.position);
    scatter.updateMatrixWorld();
    expect(scatter.children.map((mesh) => mesh.intersectsFrustum(frustumOf(above)))).toEqual([true, false]);
  }
});

test('a shadow map inside a draw has its own count, and an array camera or `frustumCulled` turns culling off', async () => {
  const { scatter, camera } = await openSettled();
  const [mesh, map] = [scatter.children[1], mapAround(camera.position)];
  const total = mesh.count;
  for (let frame = 0; frame < 20; frame++) {
    for (const from of [map, camera]) draw(scatter, from);
    scatter.update(camera);
  }
  const classic = { isWebGLRenderer: true };
  mesh.onBeforeRender({}, {}, camera);
  const inView = mesh.count;
  mesh.onBeforeShadow(classic, mesh, camera, map);
  const inMap = mesh.count;
  mesh.onAfterShadow(classic);
  expect(mesh.count).toBe(inView);
  mesh.onAfterRender({});
  expect([inMap < inView, inView < total, mesh.count]).toEqual([true, true, total]);

  expect(draw(scatter, new ArrayCamera([camera])).share).toBe(1);
  scatter.frustumCulled = false;
  scatter.update(camera);
  expect(draw(scatter, camera).share).toBe(1);
});

test('a frame moves a bounded number of instances when the camera swings round', async () => {
  const world = await openWorld({ density: FLAT });
  const scatter = openScatter(world, [layer(90, { density: 1 })]);
  const camera = new PerspectiveCamera(60, 1.5, 0.1, 500);
  camera.position.y = 3;
  const before = await settle(scatter, camera.position);
  draw(scatter, camera);
  scatter.update(camera);
  draw(scatter, camera);
  scatter.update(camera);
  const moved = drawn(scatter).filter(({ foot }, slot) => !foot.equals(before[slot].foot)).length;
  expect(moved).toBeGreaterThan(1000);
  expect(moved).toBeLessThan(before.length / 4);
});
