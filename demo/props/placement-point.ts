// Chooses the point on the ground at which a prop is placed.
import type { Vec3 } from 'karst';
import { Vector3 } from 'three/webgpu';
import { aimAtGround, REACH, type ToolContext } from '../editing/tool-context.js';
import type { Player } from '../player/player.js';
import { ifLoaded } from '../world/loaded.js';
import { levelFrame } from '../world/pose.js';
import { upAt } from '../world/presets.js';

/** How far from the eye a prop is kept, in its own lengths: when the aim is too near, and when it meets nothing. */
const DISTANCE = { least: 1, unaimed: 1.5 };

/** The ground near a point, above it or below. Failing that, the point itself. */
function groundNear({ world, preset }: ToolContext, point: Vector3, reach: number): Vec3 {
  const direction = new Vector3().sub(upAt(preset, point));
  const origin = [point, point.clone().addScaledVector(direction, -reach)].find((each) => world.densityAt(each) >= 0);
  return (origin && world.raycast({ origin, direction }, { maxDistance: 2 * reach })?.point) ?? point;
}

/** Where the player aims. A stamp that would swallow the player there moves ahead, and so does one with no target. */
export function findPlacementPoint(context: ToolContext, { gaze, pose }: Player, size: number, carving: boolean): Vec3 {
  const aimed = aimAtGround(context, gaze, REACH + size);
  const least = DISTANCE.least * size;
  if (aimed && (carving || aimed.distance >= least)) return aimed.point;
  const ahead = new Vector3(0, 0, aimed ? -least : -DISTANCE.unaimed * size);
  ahead.applyQuaternion(levelFrame(context.preset, pose.eye, pose.yaw)).add(gaze.origin);
  return ifLoaded(() => groundNear(context, ahead, size)) ?? ahead;
}
