// Relief comes from 2D noise, which is smooth at any amplitude and is computed once for each column. Cliffs,
// overhangs and caves come from 3D noise, which is kept small and is skipped wherever it cannot matter.
import { field } from '../field/field.js';
import type { Field } from '../field/graph.js';
import { standardMaterials, type Terrain } from '../field/terrain.js';
import { GRASS, ORE, ROCK, SNOW, SOIL } from './materials.js';

const { add, sub, mul, min, max, abs, curve, select, simplex2, simplex3, smoothMax, warp, y } = field;

/** In metres. */
const PEAKS = 1050;
const TREE_LINE = 290;
const SNOW_LINE = 390;

const ramp = (input: Field, from: number, to: number, low = 0, high = 1): Field =>
  curve(input, [
    [from, low],
    [to, high],
  ]);

const below = (value: Field, limit: number, then: Field, otherwise: Field): Field =>
  select(sub(value, limit), then, otherwise);

/** Zero on valley floors, and about one on the highest crests. */
function ranges(): Field {
  const bend = (salt: number): Field => simplex2({ wavelength: 1900, amplitude: 190, salt });
  const ridge = (wavelength: number, salt: number): Field =>
    ramp(simplex2({ wavelength, style: 'ridged', salt }), -1, 1);
  const crests = ridge(6200, 1);
  const main = mul(mul(crests, crests), ramp(simplex2({ wavelength: 7000, salt: 2 }), -0.7, 0.5, 0.3, 1));
  // Spurs grow with the range that they leave, so valleys stay smooth.
  const spurs = add(mul(ridge(1900, 3), 0.4), mul(ridge(760, 4), 0.13), 0.47);
  return warp(mul(main, spurs), { x: bend(5), z: bend(6) });
}

/** Positive in a cave. A tunnel runs where two noises are both near zero. */
function caves(height: Field): Field {
  const sheet = (wavelength: number, salt: number): Field => abs(simplex3({ wavelength, amplitude: 42, salt }));
  const tunnels = smoothMax(sheet(150, 20), sheet(170, 21), 3);
  const region = simplex2({ wavelength: 900, salt: 22 });
  const depth = sub(height, y);
  // They reach the surface only in the heart of their region, and never high up, where they would riddle the crests.
  const roofed = add(ramp(depth, 0, 22, -4, 6.5), ramp(region, 0.55, 0.7, 0, 11));
  const width = min(
    ramp(region, -0.15, 0.2, -3, 6.5),
    roofed,
    ramp(height, 260, 360, 6.5, -3),
    ramp(depth, 70, 110, 6.5, -3),
  );
  return sub(width, tunnels);
}

export function alpine(): Terrain {
  const lift = ranges();
  const rugged = ramp(lift, 0.08, 0.45);
  const gullies = simplex2({ wavelength: 340, amplitude: 21, octaves: 3, gain: 0.38, style: 'ridged', salt: 7 });
  const hills = simplex2({ wavelength: 520, amplitude: 17, octaves: 3, gain: 0.36, salt: 8 });
  const slopes = add(mul(lift, PEAKS), mul(gullies, rugged), hills);
  const crags = simplex3({ wavelength: 42, octaves: 3, gain: 0.34, salt: 10 });

  // Cliffs follow one contour of this noise. The crags push it in and out, which makes overhangs.
  const bluffs = simplex2({ wavelength: 900, octaves: 2, gain: 0.3, salt: 9 });
  const boldness = min(ramp(simplex2({ wavelength: 1300, salt: 11 }), -0.8, -0.25), ramp(slopes, 340, 460, 1, 0));
  const contour = add(bluffs, mul(crags, 0.028));
  const cliff = (level: Field): Field => mul(ramp(level, 0.365, 0.385, -10, 32), boldness);
  const onCliff = mul(min(ramp(contour, 0.355, 0.37), ramp(contour, 0.378, 0.388, 1, 0)), boldness);
  const depth = sub(add(slopes, cliff(contour), mul(crags, add(mul(rugged, 1.1), 0.25))), y);

  const altitude = add(y, mul(hills, 3), mul(gullies, -2));
  const cover = below(altitude, TREE_LINE, GRASS, below(altitude, SNOW_LINE, ROCK, SNOW));
  const buried = below(
    depth,
    7,
    below(altitude, TREE_LINE, SOIL, ROCK),
    below(add(crags, ramp(depth, 10, 25, -1, 0)), 0.8, ROCK, ORE),
  );
  return {
    density: max(sub(0, depth), caves(add(slopes, cliff(bluffs)))),
    material: below(onCliff, 0.4, below(depth, 3.5, cover, buried), ROCK),
    materials: standardMaterials(),
  };
}
