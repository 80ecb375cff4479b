// Tools that draw square, tileable images of one channel.

/** Texels along an edge. A power of two. */
export const SIDE = 512;
const MASK = SIDE - 1;

export type ScalarImage = Float32Array;
export type Random = () => number;

/** A height in texels, and a lightness in any unit. */
export interface Relief {
  height: ScalarImage;
  tone: ScalarImage;
}

export const blank = (): ScalarImage => new Float32Array(SIDE * SIDE);
export const texelAt = (x: number, y: number): number => (y & MASK) * SIDE + (x & MASK);

function scramble(seed: number): number {
  const once = Math.imul(seed ^ (seed >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return (twice >>> 8) / 2 ** 24;
}

/** A generator of random numbers in [0, 1). */
export function seeded(seed: number): Random {
  let count = (seed + 1) << 22;
  return () => scramble(count++);
}

function addNoise(image: ScalarImage, seed: number, strength: number): void {
  for (let i = 0; i < image.length; i++) image[i] += strength * (scramble(seed + i) - 0.5);
}

/** Doubles each row along a cubic spline, and makes it a column. Done twice, that doubles the image. */
function widenAndTranspose(image: ScalarImage, width: number): ScalarImage {
  const rows = image.length / width;
  const result = new Float32Array(2 * image.length);
  for (let x = 0; x < width; x++) {
    const before = (x - 1) & (width - 1);
    const after = (x + 1) & (width - 1);
    for (let y = 0, row = 0; y < rows; y++, row += width) {
      result[2 * x * rows + y] = (image[row + before] + 6 * image[row + x] + image[row + after]) / 8;
      result[(2 * x + 1) * rows + y] = (image[row + x] + image[row + after]) / 2;
    }
  }
  return result;
}

/**
 * Noise of about ±1, from `cells` bumps along an edge (a power of two) down to single texels. Each octave is `gain`
 * times as strong as the last, and is added as the image is doubled, so all together cost little more than one.
 */
export function fractal(random: Random, cells: number, gain: number): ScalarImage {
  let image: ScalarImage = new Float32Array(cells * cells);
  for (let side = cells, strength = 2; ; side *= 2, strength *= gain) {
    addNoise(image, (random() * 2 ** 29) | 0, strength);
    if (side === SIDE) return image;
    image = widenAndTranspose(widenAndTranspose(image, side), side);
  }
}

function addScaled(into: ScalarImage, image: ScalarImage, weight: number): ScalarImage {
  for (let i = 0; i < into.length; i++) into[i] += weight * image[i];
  return into;
}

export const sum = (...terms: [ScalarImage, number][]): ScalarImage =>
  terms.reduce((result, [image, weight]) => addScaled(result, image, weight), blank());

/** Distorts an image: each texel is read from an offset of `texels` times the values of `alongX` and `alongY`. */
export function warp(image: ScalarImage, alongX: ScalarImage, alongY: ScalarImage, texels: number): ScalarImage {
  const result = blank();
  for (let i = 0; i < result.length; i++) {
    const u = (i & MASK) + SIDE + texels * alongX[i];
    const v = ((i / SIDE) | 0) + SIDE + texels * alongY[i];
    const x = u | 0;
    const y = v | 0;
    const low = image[texelAt(x, y)] * (x + 1 - u) + image[texelAt(x + 1, y)] * (u - x);
    const high = image[texelAt(x, y + 1)] * (x + 1 - u) + image[texelAt(x + 1, y + 1)] * (u - x);
    result[i] = low + (high - low) * (v - y);
  }
  return result;
}

function blurAndTranspose(image: ScalarImage, radius: number): ScalarImage {
  const result = blank();
  const scale = 1 / (2 * radius + 1);
  for (let y = 0; y < SIDE; y++) {
    let total = 0;
    for (let x = -radius; x <= radius; x++) total += image[texelAt(x, y)];
    for (let x = 0; x < SIDE; x++) {
      result[x * SIDE + y] = total * scale;
      total += image[texelAt(x + radius + 1, y)] - image[texelAt(x - radius, y)];
    }
  }
  return result;
}

/** How far each texel stands above those within `radius`: positive on edges, and negative in cracks. */
export const prominence = (image: ScalarImage, radius: number): ScalarImage => {
  const result = blurAndTranspose(blurAndTranspose(image, radius), radius);
  for (let i = 0; i < result.length; i++) result[i] = image[i] - result[i];
  return result;
};

export interface StoneOptions {
  count: number;
  /** In texels: the least and the greatest. Small stones are the commoner. */
  radii: [number, number];
  /** Width over height. */
  stretch?: number;
  /** The slope of the sides. */
  steepness: number;
  /** Where the top is cut off, in radii, and the greatest slope of that cut. */
  top: number;
  tilt: number;
}

const SIDES = 6;
/** The faces of one stone, each as its height at the stone's middle and its fall along x and y. The top is the last. */
const [peaks, fallsX, fallsY] = [0, 1, 2].map(() => new Float64Array(SIDES + 1));

function shapeStone(random: Random, radius: number, { stretch = 1, steepness, top, tilt }: StoneOptions): void {
  const turn = random();
  for (let side = 0; side < SIDES; side++) {
    const angle = (2 * Math.PI * (side + turn + 0.7 * random())) / SIDES;
    const slope = steepness * (0.6 + 0.8 * random());
    fallsX[side] = (slope * Math.cos(angle)) / stretch;
    fallsY[side] = slope * Math.sin(angle);
    peaks[side] = slope * radius * (0.7 + 0.5 * random());
  }
  fallsX[SIDES] = (tilt * (2 * random() - 1)) / stretch;
  fallsY[SIDES] = tilt * (2 * random() - 1);
  peaks[SIDES] = top * radius * (0.6 + 0.8 * random());
}

/** Draws row `y` of the stone, wherever it is the highest so far. */
function drawRow({ height, tone }: Relief, middleX: number, middleY: number, y: number, shade: number): void {
  let from = -SIDE / 2 - 0.5;
  let to = SIDE / 2 - 0.5;
  for (let side = 0; side < SIDES; side++) {
    const foot = (peaks[side] - fallsY[side] * y) / fallsX[side];
    if (fallsX[side] > 0 && foot < to) to = foot;
    if (fallsX[side] < 0 && foot > from) from = foot;
  }
  if (to < from) return;
  for (let x = Math.ceil(from) | 0; x < to; x++) {
    const at = texelAt(middleX + x, middleY + y);
    const floor = height[at];
    let roof = Infinity;
    for (let face = SIDES; face >= 0 && roof > floor; face--) {
      const level = peaks[face] - fallsX[face] * x - fallsY[face] * y;
      if (level < roof) roof = level;
    }
    if (roof <= floor) continue;
    height[at] = roof;
    tone[at] = shade;
  }
}

/** Heaps up convex stones with flat faces, each in its own tone. They meet in creases, as broken rock does. */
export function heapOfStones(random: Random, stones: StoneOptions): Relief {
  const relief = { height: blank(), tone: blank() };
  const [least, greatest] = stones.radii;
  for (let stone = 0; stone < stones.count; stone++) {
    // The largest come first, and hide much of the rest.
    const radius = least * (greatest / least) ** ((1 - stone / stones.count) ** 2);
    shapeStone(random, radius, stones);
    const middleX = (random() * SIDE) | 0;
    const middleY = (random() * SIDE) | 0;
    const shade = 2 * random() - 1;
    const extent = (1.7 * radius + 1) | 0;
    for (let y = -extent; y <= extent; y++) drawRow(relief, middleX, middleY, y, shade);
  }
  return relief;
}
