import { createWalker, createWorld, field, terrains } from 'karst';
import { Scatter, scatterLayers, TerrainView } from 'karst/three';
import { createTerrainMaterial } from 'karst/three/tsl';
import { loadMesh, loadModel, meshModel, voxelize } from 'karst/voxelize';
import { BoxGeometry, DataTexture, MeshBasicMaterial, Ray, Vector3 } from 'three';
import { afterAll, expect, test } from 'vitest';
import { box, toObj } from '../support/meshes.js';
import { expectRefusal } from '../support/refusal.js';
import { at, DOWN, ORIGIN } from '../support/worlds.js';

const world = await createWorld({ terrain: terrains.flat(), workers: 0 });
afterAll(() => world.dispose());

const ray = { origin: at(0, 5, 0), direction: DOWN };
const cube = box([0, 0, 0], [1, 1, 1]);
const file = Buffer.from(toObj(cube));
const level = { geometry: new BoxGeometry(), material: new MeshBasicMaterial(), distance: 10 };
const layer = { density: 0.1, levels: [level] };
const map = new DataTexture(new Uint8Array(4), 1, 1);
const heightmap = { heights: new Float32Array(1), width: 1, depth: 1, spacing: 1 };
const open = (terrain) => createWorld({ workers: 0, terrain: { density: 1, ...terrain } });

test.each(
  Object.entries({
    addViewer: (extra) => world.addViewer({ position: ORIGIN, ...extra }),
    'viewer.set': (extra) => world.addViewer({ position: ORIGIN, viewDistance: 1 }).set(extra),
    raycast: (extra) => world.raycast(ray, extra),
    sphereCast: (extra) => world.sphereCast(ray, { radius: 1, ...extra }),
    overlaps: (extra) => world.overlaps({ type: 'sphere', center: ORIGIN, radius: 1, ...extra }),
    createWalker: (extra) => createWalker(world, { position: ORIGIN, ...extra }),
    'walker.step': (extra) => createWalker(world, { position: ORIGIN }).step(0, { velocity: ORIGIN, ...extra }),
    loadMesh: (extra) => loadMesh(file, extra),
    loadModel: (extra) => loadModel(file, extra),
    voxelize: (extra) => voxelize(cube, extra),
    fill: (extra) => voxelize(cube, { fill: { seeds: [ORIGIN], ...extra } }),
    meshModel: async (extra) => meshModel(await voxelize(cube, { resolution: 2 }), extra),
    simplex2: (extra) => field.simplex2({ wavelength: 1, ...extra }),
    simplex3: (extra) => field.simplex3({ wavelength: 1, ...extra }),
    cellular: (extra) => field.cellular({ wavelength: 1, ...extra }),
    heightmap: (extra) => field.heightmap({ ...heightmap, ...extra }),
    sphere: (extra) => field.sphere({ center: ORIGIN, radius: 1, ...extra }),
    box: (extra) => field.box({ center: ORIGIN, size: ORIGIN, ...extra }),
    warp: (extra) => field.warp(1, extra),
    terrain: open,
    'a material': (extra) => open({ materials: [{ name: 'rock', color: 0, ...extra }] }),
    TerrainView: (extra) => new TerrainView(world, extra),
    Scatter: (extra) => new Scatter(world, [layer], extra),
    'a layer': (extra) => new Scatter(world, [{ ...layer, ...extra }]),
    'a level': (extra) => new Scatter(world, [{ ...layer, levels: [{ ...level, ...extra }] }]),
    scatterLayers: scatterLayers.rocks,
    createTerrainMaterial: (extra) => createTerrainMaterial(world, extra),
    'a set of maps': (extra) => createTerrainMaterial(world, { maps: { rock: { map, size: 1, ...extra } } }),
  }),
)('%s refuses an unknown member by name', async (_, call) => {
  await expectRefusal(() => call({ misspelt: 1 }), 'invalid-argument', '"misspelt"');
});

test("a sibling's option is unknown too", async () => {
  await expectRefusal(() => world.raycast(ray, { radius: 1 }), 'invalid-argument', '"radius"');
  await expectRefusal(() => loadMesh(file, { resolution: 8 }), 'invalid-argument', '"resolution"');
  await expectRefusal(() => field.simplex3({ wavelength: 1, output: 'id' }), 'invalid-argument', '"output"');
});

test('loadModel takes the options of loadMesh and voxelize together', async () => {
  const model = await loadModel(file, { name: 'cube', up: 'z', resolution: 4, fill: 'solid' });
  expect([model.voxelSize, Math.round(model.bounds.min.z)]).toEqual([0.25, -1]);
});

test("vectors, rays and three.js's own objects may carry more", () => {
  const origin = Object.assign(new Vector3(0, 5, 0), { label: 'eye' });
  const hit = world.raycast(Object.assign(new Ray(origin, new Vector3(0, -1, 0)), { label: 'gaze' }));
  expect(hit.distance).toBeCloseTo(5, 1);
  expect(world.sample(field.warp(field.y, new Vector3(0, 2, 0)), origin)).toBe(7);
});
