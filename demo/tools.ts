// What the two mouse buttons do with the brush.
import type { EditOptions, Hit, Ray, World } from 'karst';

/** Metres. */
export const REACH = 200;
const UP = { x: 0, y: 1, z: 0 };

/** One touch of the brush. A held button makes a stroke of many. */
export interface Dab {
  gaze: Ray;
  radius: number;
  /** Where the stroke first met the ground, and where it does now. */
  first: Hit;
  hit: Hit;
}

export interface Action {
  /** Whether it heaps ground up toward the player. */
  builds?: boolean;
  apply(world: World, dab: Dab, options: EditOptions): Promise<unknown>;
}

export interface Tool {
  name: string;
  /** What the buttons do, for the player. */
  hint: string;
  left: Action;
  right: Action;
}

const sculpt = (type: 'dig' | 'build'): Action => ({
  builds: type === 'build',
  apply: (world, { gaze, radius }, options) =>
    world.editAlongRay(gaze, { type, radius, reach: REACH, blend: radius / 5 }, options),
});

const smooth = (strength: number): Action => ({
  apply: (world, { gaze, radius }, options) =>
    world.editAlongRay(gaze, { type: 'smooth', radius, reach: REACH, strength }, options),
});

/** A whole stroke keeps to one plane, or it would follow the bumps that it is to remove. */
const flatten = (plane: 'level' | 'slope'): Action => ({
  apply(world, { radius, first, hit }, options) {
    const shape = { type: 'sphere', center: hit.point, radius } as const;
    const normal = plane === 'level' ? UP : first.normal;
    return world.edit({ type: 'flatten', shape, point: first.point, normal }, options);
  },
});

/** In the order of the number keys. */
export const TOOLS: readonly Tool[] = [
  { name: 'Dig', hint: 'left digs, right builds', left: sculpt('dig'), right: sculpt('build') },
  { name: 'Smooth', hint: 'left fully, right gently', left: smooth(1), right: smooth(0.3) },
  { name: 'Flatten', hint: 'left to a level, right to a slope', left: flatten('level'), right: flatten('slope') },
];
