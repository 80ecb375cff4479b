// Relief comes from 2D noise, which is smooth at any amplitude and is computed once for each column. Cliffs,
// overhangs and caves come from 3D noise, which is kept small and is skipped wherever it cannot matter.
import { field } from '../field/field.js';
import type { Field } from '../field/graph.js';
import { standardMaterials, type Terrain } from '../field/terrain.js';
import { GRASS, ORE, ROCK, SNOW, SOIL } from './materials.js';

const { add, sub, mul, max, abs, curve, select, simplex2, simplex3, smoothMax, warp, y } = field;

const ramp = (input: Field, from: number, to: number, low = 0, high = 1): Field =>
  curve(input, [
    [from, low],
    [to, high],
  ]);

/** Zero on valley floors, and about one on the highest crests. */
function ranges(): Field {
  const bend = (salt: number): Field => simplex2({ wavelength: 1500, amplitude: 170, salt });
  const ridge = (wavelength: number, salt: number): Field =>
    ramp(simplex2({ wavelength, style: 'ridged', salt }), -1, 1);
  const crests = ridge(4600, 1);
  const main = mul(mul(crests, crests), ramp(simplex2({ wavelength: 7000, salt: 2 }), -0.7, 0.6, 0.25, 1));
  // Spurs grow with the range that they leave, so valleys stay smooth.
  const spurs = add(mul(ridge(1500, 3), 0.34), mul(ridge(620, 4), 0.14), 0.52);
  return warp(mul(main, spurs), { x: bend(5), z: bend(6) });
}

function caves(depth: Field): Field {
  // A tunnel runs where two noises are both near zero.
  const sheet = (wavelength: number, salt: number): Field => abs(simplex3({ wavelength, amplitude: 42, salt }));
  const tunnels = smoothMax(sheet(150, 20), sheet(170, 21), 3);
  const width = add(ramp(simplex2({ wavelength: 900, salt: 22 }), 0.05, 0.4, -3, 6.5), ramp(depth, 70, 110, 0, -10));
  return sub(width, tunnels);
}

export function alpine(): Terrain {
  const lift = ranges();
  const rugged = ramp(lift, 0.06, 0.42);
  const gullies = simplex2({ wavelength: 270, amplitude: 24, octaves: 3, gain: 0.42, style: 'ridged', salt: 7 });
  const hills = simplex2({ wavelength: 520, amplitude: 17, octaves: 3, gain: 0.36, salt: 8 });
  const slopes = add(mul(lift, 900), mul(gullies, rugged), hills);

  const bluffs = simplex2({ wavelength: 760, octaves: 2, gain: 0.3, salt: 9 });
  const height = add(slopes, ramp(bluffs, 0.36, 0.4, 0, 30));
  const onCliff = curve(bluffs, [
    [0.31, 0],
    [0.36, 1],
    [0.39, 1],
    [0.43, 0],
  ]);
  const crags = simplex3({ wavelength: 38, amplitude: 1, octaves: 3, gain: 0.36, salt: 10 });
  const cragginess = add(mul(rugged, 2.2), mul(onCliff, 9), 0.25);
  const depth = sub(add(height, mul(crags, cragginess)), y);
  const density = max(sub(0, depth), caves(sub(height, y)));

  const patches = mul(hills, 4);
  const cover = select(
    sub(add(y, patches), 300),
    select(sub(onCliff, 0.6), GRASS, ROCK),
    select(sub(add(y, patches), 470), ROCK, SNOW),
  );
  const buried = select(sub(crags, 0.85), ROCK, ORE);
  const topsoil = select(sub(y, 300), SOIL, ROCK);
  const material = select(sub(depth, 3.5), cover, select(sub(depth, 7), topsoil, buried));
  return { density, material, materials: standardMaterials() };
}
