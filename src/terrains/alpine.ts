// Relief comes from 2D noise, which is smooth at any amplitude and is computed once for each column. Crags and
// overhangs come from 3D noise, which is kept small and is skipped wherever it cannot matter.
import { field } from '../field/field.js';
import type { Field } from '../field/graph.js';
import { standardMaterials, type Terrain } from '../field/terrain.js';
import { GRASS, ROCK, SNOW, SOIL } from './materials.js';
import { below, negate, ramp } from './parts.js';
import { joined, ridge, scaled } from './ridges.js';
import { caves, veined } from './underground.js';

const { add, sub, mul, min, max, abs, simplex2, simplex3, smoothMax, warp, y } = field;

/** In metres. */
const PEAKS = 1250;
const TREE_LINE = 350;
const SNOW_LINE = 560;
const SCREE = 5;
/** Brings a meadow under high peaks to the origin under seed 1. */
const SCENIC_SHIFT = { x: 200, z: -1250 };

/** As shares of the highest peak. Each is negative on valley floors. */
function mountains(): { bulk: Field; carved: Field; hollows: Field } {
  const sway = (salt: number): Field => simplex2({ wavelength: 1500, amplitude: 110, salt });
  const bent = { x: add(sway(5), SCENIC_SHIFT.x), z: add(sway(6), SCENIC_SHIFT.z) };
  const range = ridge(6000, 1, bent);
  const spurs = ridge(1750, 2, joined(bent, scaled(range.toCrest, 0.6)));
  const downhill = joined(scaled(range.toCrest, 0.35), scaled(spurs.toCrest, 0.55));
  const ribs = ridge(520, 3, downhill);
  const gullies = abs(
    warp(simplex2({ wavelength: 170, octaves: 2, gain: 0.36, salt: 4 }), joined(downhill, scaled(ribs.toCrest, 0.4))),
  );
  // Where a range sinks, the valleys on its two sides join.
  const stature = ramp(simplex2({ wavelength: 5200, salt: 7 }), -0.75, 0.35, 0.4, 1);
  const lift = mul(ramp(range.drop, 0, 1, 1, 0), stature);
  const bulk = sub(mul(lift, sub(1, mul(spurs.drop, 0.4))), 0.2);
  const hollows = add(mul(ribs.drop, 0.066), mul(gullies, 0.02));
  return { bulk, carved: sub(bulk, mul(hollows, ramp(bulk, -0.05, 0.3, 0.2, 1))), hollows };
}

/** In metres. Level on the valley floor and ever steeper towards the crest, as ice leaves a slope. */
function sweepOf(share: Field): Field {
  const foot = smoothMax(share, 0, 0.16);
  return mul(foot, ramp(foot, 0, 0.7, 0.8 * PEAKS, 1.15 * PEAKS));
}

export function alpine(): Terrain {
  const { bulk, carved, hollows } = mountains();
  const meadow = simplex2({ wavelength: 560, amplitude: 10, octaves: 3, gain: 0.36, salt: 8 });
  const crags = simplex3({ wavelength: 38, octaves: 2, gain: 0.35, lacunarity: 2.7, salt: 10 });

  // Ice has steepened the foot of some slopes into cliffs. Elsewhere they sweep up from the valley floor.
  const boldness = ramp(simplex2({ wavelength: 900, salt: 9 }), -0.15, 0.6);
  const sweep = sweepOf(carved);
  const wall = ramp(add(sub(carved, mul(hollows, 0.7)), mul(meadow, 0.0012)), 0, 0.03, 0, 62);
  const bedrock = add(sweep, mul(wall, boldness));
  // Scree buries the gullies' lower ends.
  const apron = sub(sweepOf(sub(bulk, 0.038)), ramp(bulk, 0.25, 0.5, 0, 70));
  const bare = ramp(sub(bedrock, apron), -2, 10);
  const rise = smoothMax(bedrock, apron, 5);
  const roughness = add(
    mul(bare, max(ramp(rise, 120, 400, 0, 2.6), mul(boldness, ramp(abs(sub(wall, 31)), 22, 31, 2.4, 0)))),
    0.12,
  );
  const depth = mul(sub(add(meadow, rise, mul(crags, roughness)), y), 0.7);

  // Grass climbs the ribs, and snow comes down the gullies.
  const drift = add(mul(meadow, 4), mul(hollows, 2600), mul(crags, 9), -80);
  const altitude = add(y, drift);
  const stone = below(bare, 0.35, SCREE, ROCK);
  const turf = below(depth, 2.5, GRASS, SOIL);
  const skin = below(altitude, TREE_LINE, turf, below(altitude, SNOW_LINE, stone, SNOW));
  const aboveFloor = sub(y, add(meadow, min(sweep, 48), 1));
  const hollow = caves({ aboveFloor, inside: mul(sub(rise, min(sweep, 48)), 0.8), rough: mul(crags, 1.3) });
  return {
    density: max(negate(depth), min(hollow, ramp(mul(wall, boldness), 0, 5, -8, 30))),
    material: below(depth, 4, skin, veined(ROCK, depth)),
    materials: [...standardMaterials(), { name: 'scree', color: 0x9a948a, hardness: 1.5 }],
  };
}
