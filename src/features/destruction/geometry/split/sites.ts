// Chooses where a solid cracks: Voronoi sites that are dense near a point and sparse far from it, in the model's voxels.
// Random candidates are thinned out as in Poisson disk sampling.

import { randomSequence } from '../../../../base/maths/random.js';
import { norm, squaredDistance, type Vec3, vec3 } from '../../../../base/maths/vector.js';
import { BLOCK_SIDE, materialIn, sampleIndex } from '../../../../volume/block.js';
import { sampleCount } from '../../../../volume/sample-box.js';
import type { Fracture } from '../piece-data.js';
import type { SolidBlocks } from '../solids.js';

/** In voxels: a smaller cell is mostly rounded edges. */
const LEAST_SPACING = 3;
/** The spacing of sites in rubble of hardness 1, as a share of the rubble's radius. */
const RUBBLE_SPACING = 0.25;
/** The widest such spacing, as a share of the side of a cube of the solid's volume. Cells must fit in the solid. */
const MOST_SPACING = 0.4;
/** Beyond the rubble, spacing gains this much of the distance: each span is about twice the last. */
const GROWTH = 0.75;
/** Material that is softer than this, relative to the impact, breaks no finer. */
const SOFTEST = 0.25;
/** How many candidates are drawn for each cube of the spacing. */
const CANDIDATES = 6;
/** When there are too many sites, the spacing grows by this factor. */
const COARSENING = 1.12;

export interface FractureImpact extends Fracture {
  /** A material's hardness counts relative to this strength. */
  readonly strength: number;
}

interface Candidate extends Vec3 {
  readonly spacing: number;
  readonly order: number;
  readonly inRubble: boolean;
}

function randomCandidates(
  solidBlocks: SolidBlocks,
  hardness: readonly number[],
  { point, radius, seed, strength }: FractureImpact,
): Candidate[] {
  const random = randomSequence(seed);
  const toughness = hardness.map((each) => Math.sqrt(Math.sqrt(Math.max(each / strength || 0, SOFTEST))));
  const samples = [...solidBlocks.values()].reduce((sum, { count }) => sum + count, 0);
  const rubble = Math.min(radius * RUBBLE_SPACING, MOST_SPACING * Math.cbrt(samples));
  const spacingAt = (distance: number, tough: number): number =>
    Math.max(rubble * tough, LEAST_SPACING) + GROWTH * Math.max(distance - radius / tough, 0);
  const candidates: Candidate[] = [];
  for (const { box, rows, block } of solidBlocks.values()) {
    const sides = vec3(box.maxX - box.minX + 1, box.maxY - box.minY + 1, box.maxZ - box.minZ + 1);
    const middle = Math.sqrt(
      squaredDistance(point, box.minX + sides.x / 2, box.minY + sides.y / 2, box.minZ + sides.z / 2),
    );
    const finest = spacingAt(middle - norm(sides.x, sides.y, sides.z) / 2, 1);
    // Random points mostly miss a thin solid, so a candidate gets several tries.
    const wanted = Math.ceil((CANDIDATES * sampleCount(box)) / (finest * finest * finest)) + 2;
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
      candidates.push({ x, y, z, spacing, order: distance + 2 * spacing * random(), inRubble });
      hits++;
    }
  }
  return candidates.sort((a, b) => a.order - b.order);
}

/** The candidates that keep their spacing, times `factor`. Null if there would be more than `maxCount`. */
function spacedOut(candidates: readonly Candidate[], factor: number, maxCount: number): Candidate[] | null {
  const sites: Candidate[] = [];
  for (const candidate of candidates) {
    const isCrowded = sites.findLast((site) => {
      const spacing = (factor * (site.spacing + candidate.spacing)) / 2;
      return squaredDistance(site, candidate.x, candidate.y, candidate.z) < spacing * spacing;
    });
    if (!isCrowded && sites.push(candidate) > maxCount) return null;
  }
  return sites;
}

/** The sites for an impact. There are none if nothing breakable is near its point. */
export function sitesFor(solidBlocks: SolidBlocks, hardness: readonly number[], impact: FractureImpact): Vec3[] {
  const candidates = randomCandidates(solidBlocks, hardness, impact);
  if (!candidates.some(({ inRubble }) => inRubble)) return [];
  for (let factor = 1; ; factor *= COARSENING) {
    const sites = spacedOut(candidates, factor, impact.maxCount);
    if (sites) return sites.map(({ x, y, z }) => vec3(x, y, z));
  }
}
