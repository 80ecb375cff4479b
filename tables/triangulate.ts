// Lists the ways to fill one loop with triangles.
import type { Cell } from './cells.js';

export type EdgeTriple = readonly [number, number, number];

/** Every way to cut a loop into n - 2 triangles that keep its winding, with no inner edge in a face of the cell. */
export function allowedTriangulations(cell: Cell, loop: readonly number[]): EdgeTriple[][] {
  /** The ways to fill the part of the loop that the chord from `first` to `last` cuts off. */
  function fill(first: number, last: number): EdgeTriple[][] {
    if (last - first === 1) return [[]];
    const isInner = last - first < loop.length - 1;
    // The neighbour across a face might draw the same chord, which would then belong to four triangles.
    if (isInner && shareFace(cell, loop[first], loop[last])) return [];

    const ways: EdgeTriple[][] = [];
    for (let apex = first + 1; apex < last; apex++) {
      const afterApex = fill(apex, last);
      for (const before of fill(first, apex)) {
        for (const after of afterApex) ways.push([...before, [loop[first], loop[apex], loop[last]], ...after]);
      }
    }
    return ways;
  }
  return fill(0, loop.length - 1);
}

function shareFace(cell: Cell, edgeA: number, edgeB: number): boolean {
  const ends = [...cell.edges[edgeA], ...cell.edges[edgeB]];
  return cell.faces.some((face) => ends.every((sample) => face.includes(sample)));
}
