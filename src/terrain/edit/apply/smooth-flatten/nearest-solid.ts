// Finds the solid sample nearest to one in the air, so that new ground can take the material and colour of the ground
// that it grew from.
import type { SampleGrid } from './grid.js';

const UNKNOWN = 0;
const NONE = -1;

/** For the place of a sample in the air, gives that of a solid sample nearest to it, or -1 if the grid has none. */
export function nearestSolids(grid: SampleGrid, distances: Float32Array): (place: number) => number {
  /** For each place, one more than the answer, or UNKNOWN. */
  const found = new Int32Array(grid.count);
  const downhill = (from: number): number => {
    let lowest = from;
    grid.strides.forEach((stride, axis) => {
      const index = Math.floor(from / stride) % grid.sizes[axis];
      if (index > 0 && distances[from - stride] < distances[lowest]) lowest = from - stride;
      if (index < grid.sizes[axis] - 1 && distances[from + stride] < distances[lowest]) lowest = from + stride;
    });
    return lowest;
  };
  return (place) => {
    const path: number[] = [];
    let at = place;
    while (found[at] === UNKNOWN && distances[at] >= 0) {
      path.push(at);
      at = downhill(at);
      if (at === path.at(-1)) return NONE;
    }
    const source = found[at] === UNKNOWN ? at : found[at] - 1;
    for (const step of path) found[step] = source + 1;
    return source;
  };
}
