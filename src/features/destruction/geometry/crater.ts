// Turns an explosion into the digs that make its crater.

import type { Blast, Dig } from './piece-data.js';

/** The share of a crater's radius within which nothing is left to fly. */
export const CORE_SHARE = 0.3;
/** The most digs for materials that are harder than the blast. Further materials share a dig. */
const MAX_HARD_DIGS = 3;
/** In voxels: a smaller dig is not worth its cost. */
const LEAST_RADIUS = 0.5;

/** Groups the hardnesses, by joining the most alike first, and returns the hardest of each group. */
function hardestOfGroups(hardness: readonly number[]): number[] {
  const groups = [...new Set(hardness)].sort((a, b) => a - b).map((each) => [each, each]);
  while (groups.length > MAX_HARD_DIGS) {
    const spans = groups.slice(1).map(([, hardest], i) => hardest / groups[i][0]);
    const at = spans.indexOf(Math.min(...spans));
    groups.splice(at, 2, [groups[at][0], groups[at + 1][1]]);
  }
  return groups.map(([, hardest]) => hardest);
}

/**
 * Concentric digs, smallest first, so that none is missed by a piece that a wider one has detached. Pressure falls with
 * the square of the distance, so a material that is harder than the blast goes up to radius × √(strength / hardness).
 */
export function craterOf({ position, radius, strength }: Blast, hardness: readonly number[], voxelSize: number): Dig[] {
  const radiusFor = (power: number): number => (power > strength ? radius * Math.sqrt(strength / power) : radius);
  const powers = hardestOfGroups(
    hardness.filter((each) => each > strength && radiusFor(each) >= LEAST_RADIUS * voxelSize),
  );
  if (powers.length === 0 || hardness.some((each) => each <= strength)) powers.unshift(strength);
  return powers.reverse().map((power) => ({
    type: 'dig',
    shape: { type: 'sphere', center: { ...position }, radius: radiusFor(power) },
    ...(hardness.some((each) => each > power) ? { power } : {}),
    detach: true,
  }));
}
