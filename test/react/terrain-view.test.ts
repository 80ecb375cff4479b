import { field } from 'karst';
import { TerrainView } from 'karst/react';
import { createRef, createElement as h } from 'react';
import { MeshBasicMaterial, Raycaster, Vector3 } from 'three';
import { expect, onTestFinished, test, vi } from 'vitest';
import { dig, ORIGIN, openWorld } from '../support/worlds.js';
import { expectFailure, openStage } from './stage.js';

/** The camera looks straight down from 10 m. */
const ABOVE = { camera: { position: [0.25, 10, 0.25], rotation: [-Math.PI / 2, 0, 0] } };
const terrain = (props = {}, ...children) => h(TerrainView, { viewDistance: 20, ...props }, ...children);
const box = (y, props) => h('mesh', { position: [0, y, 0.1], ...props }, h('boxGeometry'));

async function draw(stage, view) {
  stage.step();
  await stage.world.idle();
  while (view.pending) stage.step();
}

test('it streams round the camera, keeps its view when the distance changes, and stops on unmounting', async () => {
  const [stage, ref] = [await openStage({ camera: { position: [500, 2, 0] } }), createRef()];
  const world = await stage.show({}, terrain({ ref, fadeTime: 0 }));
  const view = ref.current;
  await draw(stage, view);
  const reach = () => Math.max(...[...world.chunks()].map(({ origin }) => Math.abs(origin.x - 500)));
  expect(stage.state.scene.getObjectById(view.id).children).not.toEqual([]);
  expect(reach()).toBeLessThan(60);

  await stage.show({}, terrain({ ref, fadeTime: 0, viewDistance: 90 }));
  await draw(stage, view);
  expect(ref.current).toBe(view);
  expect(reach()).toBeGreaterThan(80);

  await stage.show();
  await world.idle();
  expect([[...world.chunks()], stage.state.scene.children, ref.current]).toEqual([[], [], null]);
});

test('props reach the view, and go back to their defaults when they are taken away', async () => {
  const [stage, ref, material] = [await openStage(), createRef(), new MeshBasicMaterial()];
  const read = ({ castShadow, receiveShadow, renderOrder, layers, material, parent } = ref.current) =>
    [castShadow, receiveShadow, renderOrder, layers.mask, material.type, parent.visible, parent.scale.x].join();
  const props = { castShadow: true, receiveShadow: true, renderOrder: 2, layers: 3, visible: false, scale: 2 };
  await stage.show({}, terrain({ ref, material, ...props }));
  expect(read()).toBe('true,true,2,8,MeshBasicMaterial,false,2');
  await stage.show({}, terrain({ ref }));
  expect(read()).toBe('false,false,0,1,MeshStandardMaterial,true,1');
  await stage.show({}, terrain({ ref }, h('meshNormalMaterial')));
  expect(ref.current.material.type).toBe('MeshNormalMaterial');
  await stage.show({}, terrain({ ref, fadeTime: 1 }, h('meshNormalMaterial')));
  expect(ref.current.material.type).toBe('MeshNormalMaterial');
  await stage.show({}, terrain({ ref, fadeTime: 1 }));
  expect([ref.current.material.type, stage.errors]).toEqual(['MeshStandardMaterial', []]);
});

test.each([
  [{}, 3000],
  [{ far: 500 }, 500],
])('only the default far plane is raised, and it is put back: %o', async (camera, raised) => {
  const stage = await openStage({ camera });
  const { far, projectionMatrix } = stage.state.camera.clone();
  await stage.show({}, terrain({ viewDistance: 3000 }));
  expect(new Vector3(0, 0, 1).applyMatrix4(stage.state.camera.projectionMatrixInverse).z).toBeCloseTo(-raised, 2);
  await stage.show();
  expect(stage.state.camera).toMatchObject({ far, projectionMatrix });
});

test("a click has the world's hit, even before the edit is drawn, and comes in order of distance", async () => {
  const [stage, ref, clicks] = [await openStage(ABOVE), createRef(), []];
  const note = (name) => (event) => clicks.push({ name, ...event });
  const scene = [box(-6, { onClick: note('buried') }), terrain({ ref, fadeTime: 0, onClick: note('ground') })];
  const world = await stage.show({}, ...scene, box(4, { onClick: note('above') }));
  await draw(stage, ref.current);
  await world.edit(dig({ x: 0.25, y: 0, z: 0.25 }, 3));
  stage.fire('onPointerDown', 'onClick');
  expect(clicks.map(({ name }) => name)).toEqual(['above', 'ground', 'buried']);
  const { hit, distance, point, object, ray, intersections } = clicks[1];
  expect(hit).toEqual(world.raycast(ray));
  expect([distance, point.y]).toEqual([expect.closeTo(13, 0), expect.closeTo(-3, 0)]);
  expect([world.materials[hit.material].name, object, intersections.length]).toEqual(['soil', ref.current, 3]);
});

test('a handler can hide what is behind the ground, and hears nothing of a child mesh', async () => {
  const [stage, onBuried] = [await openStage(ABOVE), vi.fn()];
  const onClick = vi.fn((event) => event.stopPropagation());
  await stage.show({}, terrain({ onClick }, box(4, { onClick() {} })), box(-6, { onClick: onBuried }));
  stage.fire('onPointerDown', 'onClick');
  expect([onClick.mock.calls.map(([{ distance }]) => distance), onBuried.mock.calls]).toEqual([
    [expect.closeTo(10, 1)],
    [],
  ]);
});

test('hovering begins and ends, and a click on the sky is a miss', async () => {
  const [stage, heard] = [await openStage(ABOVE), []];
  const names = ['onPointerOver', 'onPointerMove', 'onPointerOut', 'onPointerMissed'];
  await stage.show({}, terrain(Object.fromEntries(names.map((name) => [name, () => heard.push(name)]))));
  stage.fire('onPointerMove');
  stage.state.camera.rotation.x = 1;
  stage.fire('onPointerMove', 'onPointerDown', 'onClick');
  expect(heard).toEqual(names);
});

test("a moved and scaled view is hit where its triangles are, and within the raycaster's range", async () => {
  const [stage, ref] = [await openStage(), createRef()];
  const props = {
    ref,
    fadeTime: 0,
    position: [1, -2, 3],
    rotation: [0.2, 0.5, 0],
    scale: [2, 0.5, 1],
    viewDistance: 40,
  };
  await stage.show({}, terrain(props));
  await draw(stage, ref.current);
  const raycaster = new Raycaster(new Vector3(0, 5, 0), new Vector3(0.3, -1, 0.2).normalize(), 1);
  const [triangle] = raycaster.intersectObjects(ref.current.children);
  const [found, ...others] = raycaster.intersectObject(stage.state.scene);
  expect(others).toEqual([]);
  expect(found.distance).toBeCloseTo(triangle.distance, 3);
  expect(found.point.distanceTo(triangle.point)).toBeLessThan(1e-3);
  expect(found.hit.point.y).toBeCloseTo(0, 1);
  raycaster.far = triangle.distance - 0.1;
  expect(raycaster.intersectObject(stage.state.scene)).toEqual([]);
});

test('with frameloop="demand", an edit asks for frames until it is drawn', async () => {
  const frames = new Map();
  vi.stubGlobal('requestAnimationFrame', (callback) => frames.set(1, callback) && 1);
  vi.stubGlobal('cancelAnimationFrame', (id) => frames.delete(id));
  onTestFinished(() => vi.unstubAllGlobals());
  const runFrames = () => {
    while (frames.has(1)) frames.get(1)(0);
  };
  const [stage, ref] = [await openStage({ frameloop: 'demand' }), createRef()];
  const world = await stage.show({}, terrain({ ref, fadeTime: 0.02 }));
  runFrames();
  await world.idle();
  runFrames();
  expect(ref.current.pending).toBe(false);
  stage.state.gl.render.mockClear();
  await world.edit(dig(ORIGIN, 3));
  await world.idle();
  runFrames();
  expect(stage.state.gl.render).toHaveBeenCalled();
  expect(ref.current.pending).toBe(false);
  stage.state.setFrameloop('never');
});

test("it follows the game's change of world, and rests once that world is disposed", async () => {
  const [stage, onClick] = [await openStage(ABOVE), vi.fn()];
  for (const depth of [0, 2]) {
    const world = await openWorld(field.add(field.y, depth));
    await stage.show({ world }, terrain({ onClick }));
    stage.fire('onPointerDown', 'onClick');
    await world.dispose();
    stage.step();
    stage.fire('onPointerDown', 'onClick');
  }
  expect([onClick.mock.calls.map(([{ distance }]) => Math.round(distance)), stage.errors]).toEqual([[10, 12], []]);
});

test.each([
  ['"veiwDistance" in the props of <TerrainView>', { veiwDistance: 1 }],
  ['viewDistance must be', { viewDistance: -1 }],
  ['material must be', { material: 'red' }],
  ['castShadow must be', { castShadow: 1 }],
  ['onClick must be', { onClick: 'dig' }],
])('a bad prop is named: %s', async (cause, props) => {
  const stage = await openStage();
  await stage.show({}, terrain());
  await stage.show({}, terrain(props));
  await expectFailure(stage, cause);
});
