import type { Hit, Vec3, World } from 'karst';
import type { Pose } from './scenery/pose.js';
import { TOWARD_SUN } from './scenery/sky.js';

const SKY = 2000;
const DOWN = { x: 0, y: -1, z: 0 };
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
/** Level places to compare, and how many to try in search of them. */
const CANDIDATES = 12;
const MAX_TRIES = 2000;
const HEADINGS = 12;
const SIGHT = 2500;

function groundAt(world: World, x: number, z: number): Hit | null {
  const hit = world.raycast({ origin: { x, y: SKY, z }, direction: DOWN }, { maxDistance: 2 * SKY });
  // A ray that starts inside a mountain hits at once.
  return hit?.distance === 0 ? null : hit;
}

/** Level under the open sky, with room for a few steps each way. */
function isOpen(world: World, { point, normal }: Hit): boolean {
  const stepsAway = [
    [4, 0],
    [-4, 0],
    [0, 4],
    [0, -4],
  ];
  return (
    normal.y > 0.92 &&
    stepsAway.every(([x, z]) => Math.abs((groundAt(world, point.x + x, point.z + z)?.point.y ?? SKY) - point.y) < 2)
  );
}

/** A good direction has ground that falls away, high mountains in the distance, and the sun to one side. */
function scoreDirection(world: World, eye: Vec3, yaw: number): number {
  const x = -Math.sin((yaw * Math.PI) / 180);
  const z = -Math.cos((yaw * Math.PI) / 180);
  const sight = (y: number): number | undefined =>
    world.raycast({ origin: eye, direction: { x, y, z } }, { maxDistance: SIGHT })?.distance;
  const valley = Math.min(sight(-0.06) ?? SIGHT, 500) / 500;
  const mountain = Math.min(sight(0.06) ?? 300, 1200) / 1200;
  const peak = Math.min(sight(0.2) ?? 0, 1200) / 1200;
  // Facing the sun, slopes are dark; facing away from it, they look flat.
  const sunward = x * TOWARD_SUN.x + z * TOWARD_SUN.z;
  return valley + mountain + peak - Math.max(2 * sunward, -0.7 * sunward);
}

/** The directions on either side count too, as they are on screen. */
function bestView(world: World, eye: Vec3): { yaw: number; score: number } {
  const yaws = Array.from({ length: HEADINGS }, (_, heading) => (heading * 360) / HEADINGS);
  const scores = yaws.map((yaw) => scoreDirection(world, eye, yaw));
  const views = yaws.map((yaw, i) => ({
    yaw,
    score: scores[i] + 0.7 * (scores[(i + 1) % HEADINGS] + scores[(i + HEADINGS - 1) % HEADINGS]),
  }));
  return views.reduce((best, view) => (view.score > best.score ? view : best));
}

/** Searches a spiral around the origin for open ground with a view, and prefers grass. */
export function findSpawn(world: World, eyeHeight: number): Pose {
  let best = { score: -Infinity, pose: { eye: { x: 0, y: SKY, z: 0 }, yaw: 0, pitch: 0 } };
  for (let tries = 0, found = 0; tries < MAX_TRIES && found < CANDIDATES; tries++) {
    const radius = 300 * Math.sqrt(tries);
    const ground = groundAt(world, radius * Math.cos(tries * GOLDEN_ANGLE), radius * Math.sin(tries * GOLDEN_ANGLE));
    if (!ground || !isOpen(world, ground)) continue;
    found++;
    const eye = { ...ground.point, y: ground.point.y + eyeHeight };
    const view = bestView(world, eye);
    const score = view.score + (world.materials[ground.material].name === 'grass' ? 1.5 : 0);
    if (score > best.score) best = { score, pose: { eye, yaw: view.yaw, pitch: 4 } };
  }
  return best.pose;
}
