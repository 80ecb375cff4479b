// Where a solid cracks: Voronoi sites that are dense near a point and sparse far from it, in the model's voxels.

import { randomSequence } from '../../../../base/maths/random.js';
import { norm, type Vec3, vec3 } from '../../../../base/maths/vector.js';
import { BLOCK_SIDE, materialIn, sampleIndex } from '../../../../volume/block.js';
import { sampleCount } from '../../../../volume/sample-box.js';
import type { Bricks } from '../solid-blocks.js';
import type { Fracture } from '../types.js';
import { squaredDistance } from './cell-parts.js';

/** In voxels: a smaller cell is mostly rounded edges. */
const LEAST_SPACING = 3;
/** In rubble of hardness 1, as a share of its radius. */
const RUBBLE_SPACING = 0.25;
/** As a share of the side of a cube of the solid's volume: cells must fit in it, however large the blast. */
const MOST_SPACING = 0.4;
/** Beyond the rubble, spacing gains this much of the distance: each span is about twice the last. */
const GROWTH = 0.75;
/** Softer material than this, relative to the blow, breaks no finer. */
const SOFTEST = 0.25;
/** Darts for each cube of the spacing. */
const DARTS = 6;
/** When there are too many sites, the spacing grows by this factor. */
const COARSENING = 1.12;

export interface Blow extends Fracture {
  /** Hardness counts relative to this. */
  readonly strength: number;
}

interface Dart extends Vec3 {
  readonly spacing: number;
  readonly order: number;
  readonly inRubble: boolean;
}

function throwDarts(bricks: Bricks, hardness: readonly number[], { point, radius, seed, strength }: Blow): Dart[] {
  const random = randomSequence(seed);
  const toughness = hardness.map((each) => Math.sqrt(Math.sqrt(Math.max(each / strength || 0, SOFTEST))));
  const samples = [...bricks.values()].reduce((sum, { count }) => sum + count, 0);
  const rubble = Math.min(radius * RUBBLE_SPACING, MOST_SPACING * Math.cbrt(samples));
  const spacingAt = (distance: number, tough: number): number =>
    Math.max(rubble * tough, LEAST_SPACING) + GROWTH * Math.max(distance - radius / tough, 0);
  const darts: Dart[] = [];
  for (const { box, rows, block } of bricks.values()) {
    const sides = vec3(box.maxX - box.minX + 1, box.maxY - box.minY + 1, box.maxZ - box.minZ + 1);
    const middle = Math.sqrt(
      squaredDistance(point, box.minX + sides.x / 2, box.minY + sides.y / 2, box.minZ + sides.z / 2),
    );
    const finest = spacingAt(middle - norm(sides.x, sides.y, sides.z) / 2, 1);
    // Thin solids are mostly missed, so a dart gets several tries.
    const wanted = Math.ceil((DARTS * sampleCount(box)) / (finest * finest * finest)) + 2;
    for (let [hits, tries] = [0, 0]; hits < wanted && tries < wanted + 4 * BLOCK_SIDE; tries++) {
      const at = vec3(box.minX + random() * sides.x, box.minY + random() * sides.y, box.minZ + random() * sides.z);
      const index = sampleIndex(Math.floor(at.x), Math.floor(at.y), Math.floor(at.z));
      const tough = toughness[materialIn(block, index)] ?? toughness[0];
      if (((rows[(index & 15) + BLOCK_SIDE * (index >> 8)] >> ((index >> 4) & 15)) & 1) === 0 || tough === Infinity)
        continue;
      const [x, y, z] = [at.x - 0.5, at.y - 0.5, at.z - 0.5];
      const distance = Math.sqrt(squaredDistance(point, x, y, z));
      const spacing = spacingAt(distance, tough);
      const inRubble = distance < radius / tough + LEAST_SPACING;
      darts.push({ x, y, z, spacing, order: distance + 2 * spacing * random(), inRubble });
      hits++;
    }
  }
  return darts.sort((a, b) => a.order - b.order);
}

/** Null if there would be more than `maxCount`. */
function spacedOut(darts: readonly Dart[], factor: number, maxCount: number): Dart[] | null {
  const sites: Dart[] = [];
  for (const dart of darts) {
    const isCrowded = sites.findLast((site) => {
      const spacing = (factor * (site.spacing + dart.spacing)) / 2;
      return squaredDistance(site, dart.x, dart.y, dart.z) < spacing * spacing;
    });
    if (!isCrowded && sites.push(dart) > maxCount) return null;
  }
  return sites;
}

/** None if nothing breakable is near the point. */
export function sitesFor(bricks: Bricks, hardness: readonly number[], blow: Blow): Vec3[] {
  const darts = throwDarts(bricks, hardness, blow);
  if (!darts.some(({ inRubble }) => inRubble)) return [];
  for (let factor = 1; ; factor *= COARSENING) {
    const sites = spacedOut(darts, factor, blow.maxCount);
    if (sites) return sites.map(({ x, y, z }) => vec3(x, y, z));
  }
}
