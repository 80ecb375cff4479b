import type { Vec3, World } from 'karst';
import { MathUtils, Vector3 } from 'three/webgpu';
import type { Player } from '../player.js';
import { REACH } from '../tools.js';

const UP = new Vector3(0, 1, 0);
const DOWN = new Vector3(0, -1, 0);
/** How far from the eye a prop is kept, in its own lengths: when the aim is too near, and when it meets nothing. */
const DISTANCE = { least: 1, unaimed: 1.5 };

/** The ground near a point, above it or below. Failing that, the point itself. */
function groundNear(world: World, point: Vector3, reach: number): Vec3 {
  const origin = [point, point.clone().addScaledVector(UP, reach)].find((each) => world.densityAt(each) >= 0);
  return (origin && world.raycast({ origin, direction: DOWN }, { maxDistance: 2 * reach })?.point) ?? point;
}

/** Where the player aims. A stamp that would swallow the player there moves ahead, and so does one with no target. */
export function findSite(world: World, { gaze, pose }: Player, size: number, carving: boolean): Vec3 {
  const aimed = world.raycast(gaze, { maxDistance: REACH + size });
  const least = DISTANCE.least * size;
  if (aimed && (carving || aimed.distance >= least)) return aimed.point;
  const ahead = new Vector3(0, 0, aimed ? -least : -DISTANCE.unaimed * size);
  return groundNear(world, ahead.applyAxisAngle(UP, MathUtils.degToRad(pose.yaw)).add(gaze.origin), size);
}
