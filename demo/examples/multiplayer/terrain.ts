// The ground of a new world. Only the server needs this, as karst sends it to each client.
import { field, type Terrain } from 'karst';

const { abs, add, box, clamp, min, mul, select, simplex2, simplex3, sub, x, y, z } = field;
const [ROCK, GRASS, SOIL] = [0, 1, 3];

/** The hills die away toward the origin, where players start. */
const hilliness = clamp(mul(sub(add(abs(x), abs(z)), 45), 1 / 80), 0, 1);
const ground = sub(y, mul(simplex2({ wavelength: 160, amplitude: 14, octaves: 3 }), hilliness));

/** Towers of rock, to be felled. */
const towers = add(
  [
    { center: { x: -12, y: 0, z: -26 }, size: { x: 4, y: 32, z: 4 } },
    { center: { x: 11, y: 0, z: -32 }, size: { x: 5, y: 44, z: 5 } },
    { center: { x: 30, y: 0, z: 8 }, size: { x: 4, y: 36, z: 4 } },
  ]
    .map((tower) => box(tower))
    .reduce((all, tower) => min(all, tower)),
  simplex3({ wavelength: 12, amplitude: 0.5, octaves: 1 }),
);

const layers = select(add(ground, 5), ROCK, select(add(ground, 1), SOIL, GRASS));
export const TERRAIN: Terrain = { density: min(ground, towers), material: select(sub(towers, 1), ROCK, layers) };
