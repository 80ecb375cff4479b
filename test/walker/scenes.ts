import { createWalker, createWorld, field } from 'karst';
import { onTestFinished } from 'vitest';

export const at = (x, y, z) => ({ x, y, z });
export const STILL = { velocity: at(0, 0, 0) };
export const east = (speed) => ({ velocity: at(speed, 0, 0) });
export const radians = (degrees) => (degrees * Math.PI) / 180;
export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);

/** Ground that rises towards +x. */
export const slope = (degrees) =>
  field.sub(field.mul(field.y, Math.cos(radians(degrees))), field.mul(field.x, Math.sin(radians(degrees))));

/** Solid east of `x` and below `height`. */
export const ledge = (x, height) => field.max(field.sub(x, field.x), field.sub(field.y, height));

/** Solid within `thickness / 2` of where `coordinate` is `middle`. */
export const sheet = (coordinate, middle, thickness) =>
  field.sub(field.abs(field.sub(coordinate, middle)), thickness / 2);

export async function openWorld(options) {
  const world = await createWorld({ workers: 0, ...options });
  onTestFinished(() => world.dispose());
  return world;
}

/** A walker in a world of this density, by default just over the origin. */
export async function scene(density, { voxelSize = 1, ...options } = {}) {
  const world = await openWorld({ terrain: { density }, voxelSize });
  return { world, walker: createWalker(world, { position: at(0, 0.1, 0), ...options }) };
}

/** As `scene`, once the walker has had a second to land. */
export async function settled(density, options = {}) {
  const made = await scene(density, options);
  made.walker.step(1, STILL);
  return made;
}

/** Steps frame by frame, and returns the state after each. */
export function play(walker, seconds, input, framesPerSecond = 60) {
  return Array.from({ length: Math.round(seconds * framesPerSecond) }, () => {
    walker.step(1 / framesPerSecond, input);
    return { ...walker.position, grounded: walker.grounded };
  });
}

export const highest = (frames) => Math.max(...frames.map(({ y }) => y));
export const airborne = (frames) => frames.filter(({ grounded }) => !grounded).length;

/** Whether the axis of a default walker is in the air, from its knees to its eyes. */
export function inAir(world, { x, y, z }) {
  return [0.4, 0.9, 1.4].every((height) => world.densityAt(at(x, y + height, z)) > 0);
}
