// Square images that repeat beyond their edges, and the tools that draw them.

/** Texels along an edge. A power of two. */
export const SIDE = 512;
const MASK = SIDE - 1;

export type Image = Float32Array;
export type Random = () => number;

/** A height in texels, and a lightness in any unit. */
export interface Relief {
  height: Image;
  tone: Image;
}

export const blank = (): Image => new Float32Array(SIDE * SIDE);
export const texelAt = (x: number, y: number): number => (y & MASK) * SIDE + (x & MASK);

/** Numbers in [0, 1). */
export function seeded(seed: number): Random {
  const state = Int32Array.of(Math.imul(seed + 1, 0x9e3779b1));
  return () => {
    state[0] ^= state[0] << 13;
    state[0] ^= state[0] >>> 17;
    state[0] ^= state[0] << 5;
    return (Math.imul(state[0], 0x85ebca6b) >>> 8) / 2 ** 24;
  };
}

/** Doubles each row along a cubic spline, and makes it a column. Done twice, that doubles the image. */
function widenAndTurn(image: Image, width: number): Image {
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
export function fractal(random: Random, cells: number, gain: number): Image {
  let image: Image = new Float32Array(cells * cells);
  for (let side = cells, strength = 2; ; side *= 2, strength *= gain) {
    for (let i = 0; i < image.length; i++) image[i] += strength * (random() - 0.5);
    if (side === SIDE) return image;
    image = widenAndTurn(widenAndTurn(image, side), side);
  }
}

export function sum(...terms: [Image, number][]): Image {
  const result = blank();
  for (const [image, weight] of terms) for (let i = 0; i < result.length; i++) result[i] += weight * image[i];
  return result;
}

/** Reads each texel from up to about `texels` away, as `alongX` and `alongY` say. */
export function warp(image: Image, alongX: Image, alongY: Image, texels: number): Image {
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

function blurAndTurn(image: Image, radius: number): Image {
  const result = blank();
  for (let y = 0; y < SIDE; y++) {
    let total = 0;
    for (let x = -radius; x <= radius; x++) total += image[texelAt(x, y)];
    for (let x = 0; x < SIDE; x++) {
      result[x * SIDE + y] = total / (2 * radius + 1);
      total += image[texelAt(x + radius + 1, y)] - image[texelAt(x - radius, y)];
    }
  }
  return result;
}

/** How far each texel stands above those within `radius`: positive on edges, and negative in cracks. */
export const prominence = (image: Image, radius: number): Image =>
  sum([image, 1], [blurAndTurn(blurAndTurn(image, radius), radius), -1]);

export interface Stones {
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

/** Heaps up convex stones with flat faces, each in its own tone. They meet in creases, as broken rock does. */
export function heap(random: Random, { count, radii, stretch = 1, steepness, top, tilt }: Stones): Relief {
  const [height, tone, row] = [blank(), blank(), new Float32Array(SIDE)];
  const [alongX, alongY, reach] = [0, 1, 2].map(() => new Float32Array(SIDES));
  for (let stone = 0; stone < count; stone++) {
    const radius = radii[0] * (radii[1] / radii[0]) ** (random() ** 2);
    const [centerX, centerY] = [(random() * SIDE) | 0, (random() * SIDE) | 0];
    const [tiltX, tiltY] = [(tilt * (2 * random() - 1)) / stretch, tilt * (2 * random() - 1)];
    const [cut, shade, turn] = [top * radius * (0.6 + 0.8 * random()), 2 * random() - 1, random()];
    for (let side = 0; side < SIDES; side++) {
      const angle = (2 * Math.PI * (side + turn + 0.7 * random())) / SIDES;
      const slope = steepness * (0.6 + 0.8 * random());
      alongX[side] = (slope * Math.cos(angle)) / stretch;
      alongY[side] = slope * Math.sin(angle);
      reach[side] = slope * radius * (0.7 + 0.5 * random());
    }
    const extent = Math.ceil(2 * radius);
    for (let y = -extent; y <= extent; y++) {
      let [from, to] = [-extent * stretch, extent * stretch];
      for (let side = 0; side < SIDES; side++) {
        const foot = (reach[side] - alongY[side] * y) / alongX[side];
        if (alongX[side] > 0) to = Math.min(to, foot);
        else from = Math.max(from, foot);
      }
      if (to < from) continue;
      const first = Math.ceil(from);
      const length = Math.min(Math.floor(to) - first + 1, SIDE);
      for (let i = 0; i < length; i++) row[i] = cut + tiltX * (first + i) + tiltY * y;
      for (let side = 0; side < SIDES; side++) {
        const step = alongX[side];
        let face = reach[side] - alongY[side] * y - step * first;
        for (let i = 0; i < length; i++, face -= step) if (face < row[i]) row[i] = face;
      }
      for (let i = 0; i < length; i++) {
        const at = texelAt(centerX + first + i, centerY + y);
        if (row[i] <= height[at]) continue;
        height[at] = row[i];
        tone[at] = shade;
      }
    }
  }
  return { height, tone };
}
