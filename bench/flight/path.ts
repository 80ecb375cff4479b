// A straight line over the ground, at a height that follows it.
import type { World } from 'karst';
import { MathUtils } from 'three';
import type { Pose } from '../../demo/world/pose.js';
import { groundAt } from '../measure.js';

/** In metres. */
const CLEARANCE = 15;
const STRIDE = 10;
/** The height is the mean of the ground's over this many strides either way. */
const SMOOTHING = 2;
const PITCH = -8;

/** Returns the pose at each distance from the origin, heading along −z. */
export function createFlightPath(world: World, metres: number): (distance: number) => Pose {
  const count = Math.ceil(metres / STRIDE) + 2;
  const ground = Array.from({ length: count }, (_, i) => groundAt(world, 0, -i * STRIDE).y);
  const heights = ground.map((height, i) => {
    const near = ground.slice(Math.max(i - SMOOTHING, 0), i + SMOOTHING + 1);
    return Math.max(height, near.reduce((sum, each) => sum + each) / near.length) + CLEARANCE;
  });
  return (distance) => {
    const i = Math.min(Math.floor(distance / STRIDE), count - 2);
    const y = MathUtils.lerp(heights[i], heights[i + 1], distance / STRIDE - i);
    return { eye: { x: 0, y, z: -distance }, yaw: 0, pitch: PITCH };
  };
}
