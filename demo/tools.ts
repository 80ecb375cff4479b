// What the two mouse buttons do with the brush.
import type { EditOptions, EditResult, Hit, Ray, World } from 'karst';
import { Vector3 } from 'three/webgpu';
import { EYE_HEIGHT } from './player/player.js';
import { type Land, upAt } from './scenery/lands.js';
import type { Tally } from './tally.js';

/** Metres. */
export const REACH = 200;
const TUNNEL_LENGTH = 24;

/** The world that is being played, which an import or the settings may replace. */
export interface Worksite {
  readonly world: World;
  readonly land: Land;
  readonly tally: Tally;
}

/** One touch of the brush. A held button makes a stroke of many. */
export interface Dab {
  land: Land;
  gaze: Ray;
  radius: number;
  material: number;
  /** Where the stroke first met the ground, and where it does now. */
  first: Hit;
  hit: Hit;
}

export interface Action {
  name: string;
  /** Whether it heaps ground up toward the player. */
  builds?: boolean;
  /** Without this, the brush takes up the material that it touches. */
  apply?(world: World, dab: Dab, options: EditOptions): Promise<EditResult | null>;
}

export interface Tool {
  name: 'Dig' | 'Paint' | 'Smooth' | 'Flatten' | 'Tunnel';
  usesMaterial: boolean;
  left: Action;
  right: Action;
}

const dig: Action = {
  name: 'Dig',
  apply: (world, { gaze, radius }, options) =>
    world.editAlongRay(gaze, { type: 'dig', radius, reach: REACH, blend: radius / 5 }, options),
};

const build: Action = {
  name: 'Build',
  builds: true,
  apply: (world, { gaze, radius, material }, options) =>
    world.editAlongRay(gaze, { type: 'build', radius, reach: REACH, blend: radius / 5, material }, options),
};

const paint: Action = {
  name: 'Paint',
  apply: (world, { gaze, radius, material }, options) =>
    world.editAlongRay(gaze, { type: 'paint', radius, reach: REACH, material }, options),
};

const smooth = (name: string, strength: number): Action => ({
  name,
  apply: (world, { gaze, radius }, options) =>
    world.editAlongRay(gaze, { type: 'smooth', radius, reach: REACH, strength }, options),
});

/** A whole stroke keeps to one plane, or it would follow the bumps that it is to remove. */
const flatten = (name: 'Level' | 'Slope'): Action => ({
  name,
  apply(world, { land, radius, first, hit }, options) {
    const shape = { type: 'sphere', center: hit.point, radius } as const;
    const normal = name === 'Level' ? upAt(land, first.point) : first.normal;
    return world.edit({ type: 'flatten', shape, point: first.point, normal }, options);
  },
});

const bore: Action = {
  name: 'Bore',
  apply(world, { gaze, radius, hit }, options) {
    const to = new Vector3().copy(gaze.direction).setLength(TUNNEL_LENGTH).add(hit.point);
    return world.edit({ type: 'dig', shape: { type: 'capsule', from: hit.point, to, radius } }, options);
  },
};

/** Its top runs from under the player's feet to the point that is aimed at. */
const bridge: Action = {
  name: 'Bridge',
  apply(world, { land, gaze, radius, material, hit }, options) {
    const from = new Vector3().copy(gaze.origin).addScaledVector(upAt(land, gaze.origin), -EYE_HEIGHT - radius);
    const to = new Vector3().copy(hit.point).addScaledVector(upAt(land, hit.point), -radius);
    return world.edit({ type: 'build', shape: { type: 'capsule', from, to, radius }, material }, options);
  },
};

/** In the order of the number keys. */
export const TOOLS: readonly Tool[] = [
  { name: 'Dig', usesMaterial: true, left: dig, right: build },
  { name: 'Paint', usesMaterial: true, left: paint, right: { name: 'Pick' } },
  { name: 'Smooth', usesMaterial: false, left: smooth('Smooth', 1), right: smooth('Soften', 0.3) },
  { name: 'Flatten', usesMaterial: false, left: flatten('Level'), right: flatten('Slope') },
  { name: 'Tunnel', usesMaterial: true, left: bore, right: bridge },
];
