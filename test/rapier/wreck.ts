// Scenes with destruction, and measures that owe nothing to it.
import { field } from 'karst';
import { createDestruction } from 'karst/rapier';
import { voxelize } from 'karst/voxelize';
import { expect, onTestFinished } from 'vitest';
import { box, seededRandom, volumeOf } from '../support/meshes.js';
import { at, ORIGIN } from '../support/worlds.js';
import { openScene } from './scene.js';

export const MATERIALS = [
  { name: 'clay', color: 0xaa7744, hardness: 1 },
  { name: 'granite', color: 0x777777, hardness: 25 },
];
export const KEEP = { restTime: Infinity, breakSpeed: Infinity };

/** A cube of 4 m around its origin. */
export const CUBE = await voxelize(box([-2, -2, -2], [2, 2, 2]), { resolution: 14 });

export const slab = (center, x, y, z) => field.box({ center, size: at(x, y, z) });
export const cut = (center, x, y, z) => ({
  type: 'dig',
  detach: true,
  shape: { type: 'box', center, size: at(x, y, z) },
});

/** A pillar on flat ground. The cut frees its top: 6 × 8 × 6 m, with its middle 8.5 m up. */
export const pillarAt = ({ x, z }) => field.min(field.y, slab(at(x + 0.5, 4.5, z + 0.5), 6, 16, 6));
export const fellAt = ({ x, z }) => cut(at(x, 2.25, z), 12, 4.5, 12);
export const [PILLAR, FELL] = [pillarAt(ORIGIN), fellAt(ORIGIN)];

export async function openWreck(density = field.y, options = {}, { material, ...sceneOptions } = {}) {
  const scene = await openScene(density, { terrain: { density, material, materials: MATERIALS }, ...sceneOptions });
  const destruction = createDestruction(scene.physics, options);
  const log = { add: [], remove: [], impact: [], error: [] };
  for (const [event, heard] of Object.entries(log)) destruction.on(event, (payload) => heard.push(payload));
  scene.world.on('error', (error) => log.error.push(error));
  onTestFinished(() => {
    destruction.dispose();
    expect(log.error).toEqual([]);
  });
  const pieces = () => [...destruction.pieces()];
  /** Work is done between steps, so that a run is the same every time. */
  async function play(steps, isOver = () => false) {
    for (let step = 0; step < steps && !isOver(); step++) {
      scene.run(1);
      await destruction.idle();
    }
  }
  return { ...scene, destruction, log, pieces, play, settle: (steps) => play(steps, () => pieces().length === 0) };
}

export const sum = (numbers) => Object.values(numbers).reduce((total, number) => total + number, 0);
export const meshVolume = (pieces) => sum(pieces.map(({ mesh }) => volumeOf(mesh)));
export const speedOf = (body) => Math.hypot(...Object.values(body.linvel()));

/** The cubic metres of ground in a box, and the highest of it, by counting a random point in each cell. */
export function survey(world, min, max, step = 0.5) {
  const random = seededRandom(1);
  let [volume, top] = [0, -Infinity];
  for (let x = min.x; x < max.x; x += step) {
    for (let z = min.z; z < max.z; z += step) {
      for (let y = min.y; y < max.y; y += step) {
        const point = at(x + step * random(), y + step * random(), z + step * random());
        if (world.densityAt(point) >= 0) continue;
        volume += step ** 3;
        top = Math.max(top, point.y);
      }
    }
  }
  return { volume, top };
}

export const expectNear = (value, wanted, share) =>
  expect(Math.abs(value / wanted - 1), `${value} for ${wanted}`).toBeLessThan(share);
