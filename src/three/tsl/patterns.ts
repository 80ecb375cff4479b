// Patterns over the unit square that repeat beyond it. `cells` is a whole number: the pattern's frequency.

/** In [0, 1). */
export function hash(x: number, y: number, salt: number): number {
  let bits = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y, 0x165667b1) ^ Math.imul(salt + 1, 0x9e3779b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

export type Pattern = (u: number, v: number) => number;

/** `count` random numbers in [−1, 1) for each cell of a grid, with a wrapped border of two cells. */
function cellTable(cells: number, count: number, salt: number): { values: Float32Array; row: number } {
  const side = cells + 4;
  const values = new Float32Array(side * side * count);
  for (let i = 0; i < values.length; i++) {
    const cell = Math.floor(i / count);
    const x = (cell % side) % cells;
    const y = Math.floor(cell / side) % cells;
    values[i] = 2 * hash(x, y, salt * count + (i % count)) - 1;
  }
  return { values, row: side * count };
}

const wrap = (value: number): number => value - Math.floor(value);
const ease = (t: number): number => t * t * t * (t * (t * 6 - 15) + 10);

/** Gradient noise, within about ±0.7. */
export function noise(cells: number, salt: number): Pattern {
  const { values, row } = cellTable(cells, 2, salt);
  const ramp = (at: number, x: number, y: number): number => values[at] * x + values[at + 1] * y;
  return (u, v) => {
    // Each salt moves the lattice, or all octaves would be zero at the same points.
    const gridX = wrap(u + salt * 0.137) * cells;
    const gridY = wrap(v + salt * 0.291) * cells;
    const x = wrap(gridX);
    const y = wrap(gridY);
    const at = Math.floor(gridY) * row + Math.floor(gridX) * 2;
    const across = ease(x);
    const low = ramp(at, x, y) * (1 - across) + ramp(at + 2, x - 1, y) * across;
    const high = ramp(at + row, x, y - 1) * (1 - across) + ramp(at + row + 2, x - 1, y - 1) * across;
    return low + (high - low) * ease(y);
  };
}

/** Sums `octaves` of a pattern, each twice as fine as the last and `gain` times as strong. */
export function fractal(
  pattern: (cells: number, salt: number) => Pattern,
  { cells, octaves, gain, salt }: { cells: number; octaves: number; gain: number; salt: number },
): Pattern {
  const layers = Array.from({ length: octaves }, (_, octave) => pattern(cells << octave, salt + octave));
  return (u, v) => {
    let sum = 0;
    for (let octave = octaves - 1; octave >= 0; octave--) sum = sum * gain + layers[octave](u, v);
    return sum;
  };
}

/** Tilted plates that meet in creases, like broken stone. Within about ±0.7. */
export function plates(cells: number, salt: number): Pattern {
  const { values, row } = cellTable(cells, 5, salt);
  return (u, v) => {
    const gridX = wrap(u) * cells;
    const gridY = wrap(v) * cells;
    const first = Math.floor(gridY) * row + Math.floor(gridX) * 5;
    let nearest = Infinity;
    let second = Infinity;
    let nearestHeight = 0;
    let secondHeight = 0;
    for (let j = 0; j < 3; j++) {
      for (let i = 0; i < 3; i++) {
        const at = first + j * row + i * 5;
        const x = wrap(gridX) + 0.5 - i - 0.45 * values[at];
        const y = wrap(gridY) + 0.5 - j - 0.45 * values[at + 1];
        const squared = x * x + y * y;
        if (squared >= second) continue;
        const height = 0.7 * (values[at + 2] * x + values[at + 3] * y) + 0.2 * values[at + 4];
        second = Math.max(nearest, squared);
        secondHeight = squared < nearest ? nearestHeight : height;
        if (squared < nearest) nearestHeight = height;
        nearest = Math.min(nearest, squared);
      }
    }
    const inside = Math.min((second - nearest) * 5, 1);
    return secondHeight + (nearestHeight - secondHeight) * (0.5 + 0.5 * inside);
  };
}
