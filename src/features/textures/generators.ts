// Draws the terrain material's maps. No feature is much over an eighth of a map's side, or it would be seen to repeat.
import {
  blank,
  fractal,
  heapOfStones,
  prominence,
  type Random,
  type Relief,
  type ScalarImage,
  SIDE,
  sum,
  texelAt,
  warp,
} from './patterns.js';

export interface GeneratedMap extends Relief {
  /** The image that the normals are taken from. Default: the height. */
  bumps?: ScalarImage;
}

/** A tone that is dark in the cracks, and a little lighter along the edges. */
function creases(height: ScalarImage, radius: number): ScalarImage {
  const tone = prominence(height, radius);
  for (let i = 0; i < tone.length; i++) if (tone[i] > 0) tone[i] /= 2;
  return tone;
}

/** Soft lumps: patches of colour, tussocks and drifts. The height is smooth enough to warp other maps by. */
function lumps(random: Random): GeneratedMap {
  const bumps = fractal(random, 16, 0.5);
  const tone = sum([fractal(random, 16, 0.85), 1], [prominence(bumps, 5), 4]);
  return { height: fractal(random, 8, 0.42), tone, bumps };
}

/** A mountainside: ribs and buttresses with gullies between them. */
function crags(random: Random): GeneratedMap {
  const shape = { stretch: 0.8, steepness: 1, top: 0.9, tilt: 0.5 };
  const ribs = heapOfStones(random, { ...shape, count: 330, radii: [22, 58] });
  const spurs = heapOfStones(random, { ...shape, count: 2600, radii: [7, 22] });
  const knobs = heapOfStones(random, { ...shape, stretch: 1.3, count: 7000, radii: [2.5, 8] });
  const straight = sum([ribs.height, 1], [spurs.height, 0.62], [knobs.height, 0.42]);
  const height = warp(straight, fractal(random, 16, 0.55), fractal(random, 16, 0.55), 5);
  return { height, tone: sum([prominence(height, 7), 0.2], [creases(height, 2), 1], [fractal(random, 8, 0.85), 0.7]) };
}

/** A rock face: slabs that lie along the bedding, chipped and cracked. */
function slabs(random: Random): GeneratedMap {
  const blocks = heapOfStones(random, {
    count: 190,
    radii: [20, 56],
    stretch: 1.7,
    steepness: 1.7,
    top: 0.42,
    tilt: 0.3,
  });
  const flakes = heapOfStones(random, {
    count: 900,
    radii: [6, 22],
    stretch: 2,
    steepness: 1.2,
    top: 0.22,
    tilt: 0.26,
  });
  const [alongX, alongY] = [fractal(random, 16, 0.6), fractal(random, 16, 0.6)];
  const broken = warp(sum([blocks.height, 1], [flakes.height, 0.7]), alongX, alongY, 5);
  const height = sum([broken, 1], [fractal(random, 32, 0.6), 1.7]);
  const shades = warp(sum([blocks.tone, 0.3], [flakes.tone, 0.22]), alongX, alongY, 5);

  return { height, tone: sum([creases(height, 4), 0.75], [shades, 1], [fractal(random, 32, 0.95), 0.42]) };
}

/** Crumbs of earth, with stones that stand above them. */
function pebbles(random: Random): GeneratedMap {
  const stones = heapOfStones(random, {
    count: 420,
    radii: [3, 17],
    stretch: 1.2,
    steepness: 1.4,
    top: 0.55,
    tilt: 0.3,
  });
  const grit = heapOfStones(random, { count: 6000, radii: [1.2, 4], steepness: 1, top: 0.6, tilt: 0.3 });
  const bumps = sum([fractal(random, 32, 0.7), 2.2], [grit.height, 0.8]);
  const { height } = stones;
  for (let i = 0; i < bumps.length; i++) {
    const stone = height[i];
    height[i] = Math.min(stone, 2) + 0.1 * bumps[i];
    if (stone > 0) bumps[i] = stone + 0.3 * bumps[i];
  }
  const tone = sum([prominence(bumps, 3), 0.6], [stones.tone, 0.7], [grit.tone, 0.3], [fractal(random, 16, 0.9), 0.4]);
  return { height, tone, bumps };
}

/** Tufts of blades that lie over each other; the top ones catch the light. */
function blades(random: Random): GeneratedMap {
  const [height, tone, lean] = [blank(), blank(), fractal(random, 8, 0.5)];
  for (let tuft = 0; tuft < 2400; tuft++) {
    const [rootX, rootY, size, shade] = [random() * SIDE, random() * SIDE, random() ** 2, random()];
    const heading = 5 * lean[texelAt(rootX, rootY)];
    for (let blade = 0; blade < 12; blade++) {
      const angle = heading + 5 * (random() - random());
      const length = (9 + 20 * size) * (0.5 + random());
      const curl = 0.08 * (random() - 0.5);
      const lightness = 0.35 * shade + 0.9 * random() ** 4;
      let x = SIDE + rootX + 8 * random();
      let y = SIDE + rootY + 8 * random();
      let stepX = 0.7 * Math.cos(angle);
      let stepY = 0.7 * Math.sin(angle);
      for (let along = 0; along < length; along += 0.7, x += stepX, y += stepY) {
        stepX -= curl * stepY;
        stepY += curl * stepX;
        const at = texelAt(x, y);
        const rise = (0.35 + along / length) * (0.6 + 0.7 * size);
        if (rise <= height[at]) continue;
        height[at] = rise;
        tone[at] = rise + lightness;
      }
    }
  }
  return { height, tone, bumps: sum([height, 1], [fractal(random, 32, 0.5), 3]) };
}

/** Crests that wind or water left, steeper on their lee side. Two sets take turns, so that crests fork and end. */
function ripples(random: Random): GeneratedMap {
  const [wander, turns, grains] = [fractal(random, 8, 0.45), fractal(random, 8, 0.3), fractal(random, 128, 1.3)];
  const profile = Float32Array.from({ length: 256 }, (_, i) => {
    const angle = (2 * Math.PI * i) / 256;
    return Math.sin(angle + 0.6 * Math.sin(angle));
  });
  const height = blank();
  for (let i = 0; i < height.length; i++) {
    const u = (i % SIDE) / SIDE;
    const v = Math.floor(i / SIDE) / SIDE;
    const first = profile[(256 * (7 * u + 22 * v + 1.1 * wander[i])) & 255];
    const second = profile[(256 * (10 * u + 24 * v + 1.3 * wander[i])) & 255];
    height[i] = first + (second - first) * Math.min(Math.max(0.5 + 2.5 * turns[i], 0), 1);
  }
  return { height, tone: sum([height, 0.55], [grains, 0.6]), bumps: sum([height, 1], [grains, 0.05]) };
}

/** Crystals that crowd along winding veins. */
function crystals(random: Random): GeneratedMap {
  const { height: bumps, tone } = heapOfStones(random, {
    count: 3400,
    radii: [4, 15],
    steepness: 1.2,
    top: 0.5,
    tilt: 0.55,
  });
  const height = fractal(random, 16, 0.5);
  for (let i = 0; i < height.length; i++) height[i] = 0.07 * bumps[i] - 2 * Math.min(Math.abs(height[i]), 0.4);
  return { height, tone: sum([tone, 1], [prominence(bumps, 3), 0.7]), bumps };
}

export const MAP_GENERATORS = { lumps, crags, slabs, pebbles, blades, ripples, crystals };
export type MapName = keyof typeof MAP_GENERATORS;

/** Texels in the column of beds. */
export const BEDS_LENGTH = 4096;

/** A column through sedimentary rock. Thick beds hold thinner ones, and the hard ones stand out as ledges. */
export function beds(random: Random): Record<'height' | 'tone' | 'hue', ScalarImage> {
  const [height, tone, hue] = [0, 1, 2].map(() => new Float32Array(BEDS_LENGTH));
  for (const [thickness, strength] of [
    [170, 1],
    [42, 0.85],
    [11, 0.75],
  ]) {
    for (let from = 0, to = 0; from < BEDS_LENGTH; from = to) {
      to = Math.min(from + Math.ceil(thickness * (0.25 + 2.2 * random() ** 2)), BEDS_LENGTH);
      const [hardness, shade, redness] = [random(), random() - 0.5, random() - 0.5];
      for (let i = from; i < to; i++) {
        const up = (i + 0.5 - from) / (to - from);
        // Undercut at the foot, where it is in shade, and rounded at the top.
        const ledge = Math.min(up * 7, 1, (1 - up) * 2.5);
        height[i] += strength * thickness * hardness * ledge;
        tone[i] += strength * (shade - 0.7 * hardness * Math.max(1 - up * 7, 0));
        hue[i] += strength * (redness - 0.6 * shade);
      }
    }
  }
  return { height, tone, hue };
}
