// What the two mouse buttons do with the brush.
import type { EditOptions, EditResult, Hit, Ray, Shape, World } from 'karst';
import { Vector3 } from 'three/webgpu';
import { EYE_HEIGHT } from '../player/player.js';
import { type Land, upAt } from '../scenery/lands.js';
import { REACH, type Target, type Worksite } from '../worksite/worksite.js';
import type { Bombs } from './bombs.js';
import type { Crumbler } from './crumbler.js';

/** Metres. */
const TUNNEL_LENGTH = 24;

export interface Toolkit extends Worksite {
  readonly bombs: Bombs;
  readonly crumbler: Crumbler;
}

/** One touch of the brush. A held button makes a stroke of many. */
export interface Dab {
  land: Land;
  gaze: Ray;
  radius: number;
  material: number;
  /** Whether what a dig cuts loose can fall. Not if the physics failed to load. */
  detach: boolean;
  /** Where the stroke first met the ground, and where it does now. */
  first: Hit;
  hit: Target;
}

export interface Action {
  name: string;
  /** Whether it heaps ground up toward the player. */
  builds?: boolean;
  /** What it digs out of pieces, which it then aims at as well as at the ground. */
  cut?(dab: Dab): Shape;
  /** Acts once, as by sending a bomb, however long the button is held. False if it needs a target. */
  launch?(kit: Toolkit, gaze: Ray, target: Target | null, radius: number): boolean;
  /** With neither this nor `launch`, the brush takes up the material that it touches. */
  apply?(world: World, dab: Dab, options: EditOptions): Promise<EditResult | null>;
}

export interface Tool {
  name: 'Dig' | 'Paint' | 'Smooth' | 'Flatten' | 'Tunnel' | 'Bomb' | 'Rubble';
  usesMaterial: boolean;
  left: Action;
  right: Action;
}

const dig: Action = {
  name: 'Dig',
  cut: ({ hit, radius }) => ({ type: 'sphere', center: hit.point, radius }),
  apply: async (world, { gaze, radius, detach, hit }, options) =>
    hit.piece
      ? null
      : world.editAlongRay(gaze, { type: 'dig', radius, reach: REACH, blend: radius / 5, detach }, options),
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

function tunnelOf({ gaze, radius, hit }: Dab): Shape {
  const to = new Vector3().copy(gaze.direction).setLength(TUNNEL_LENGTH).add(hit.point);
  return { type: 'capsule', from: hit.point, to, radius };
}

const bore: Action = {
  name: 'Bore',
  cut: tunnelOf,
  apply: (world, dab, options) => world.edit({ type: 'dig', shape: tunnelOf(dab), detach: dab.detach }, options),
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

const toss: Action = {
  name: 'Throw',
  launch({ bombs }, gaze, target, radius) {
    bombs.throw(gaze, target, radius);
    return true;
  },
};

const blast: Action = {
  name: 'Blast',
  launch({ bombs }, _, target, radius) {
    if (target) bombs.detonate(target, radius);
    return target !== null;
  },
};

/** In the order of the number keys. */
export const TOOLS: readonly Tool[] = [
  { name: 'Dig', usesMaterial: true, left: dig, right: build },
  { name: 'Paint', usesMaterial: true, left: paint, right: { name: 'Pick' } },
  { name: 'Smooth', usesMaterial: false, left: smooth('Smooth', 1), right: smooth('Soften', 0.3) },
  { name: 'Flatten', usesMaterial: false, left: flatten('Level'), right: flatten('Slope') },
  { name: 'Tunnel', usesMaterial: true, left: bore, right: bridge },
  { name: 'Bomb', usesMaterial: false, left: toss, right: blast },
];

/** It comes after the props, whose selected one it places. */
export const RUBBLE_TOOL: Tool = {
  name: 'Rubble',
  usesMaterial: false,
  left: {
    name: 'Place',
    launch({ crumbler }) {
      void crumbler.place();
      return true;
    },
  },
  right: {
    name: 'Blast',
    launch({ crumbler }, _, target, radius) {
      if (target) void crumbler.blast(target.point, radius);
      return target !== null;
    },
  },
};
