// Finds the loops in which the surface meets the faces of a cell.
import { type Cell, edgeAfter, isSolid } from './cells.js';

/**
 * The outlines of a case's patches, as loops of edge numbers, counter-clockwise seen from the air.
 *
 * Going round a face, each run of solid corners is cut off by a segment of its own. That is the one rule: on an
 * ambiguous face, solid corners stay apart. It reads only the face, so the two cells that share a face agree.
 */
export function outlines(cell: Cell, cellCase: number): number[][] {
  const successors = new Map<number, number>();
  for (const face of cell.faces) {
    const solid = (i: number): boolean => isSolid(cell, cellCase, face[i % face.length]);

    for (let before = 0; before < face.length; before++) {
      if (solid(before) || !solid(before + 1)) continue;
      let last = before + 1;
      while (solid(last + 1)) last++;
      successors.set(edgeAfter(cell, face, before), edgeAfter(cell, face, last));
    }
  }
  return chain(successors);
}

/** Empties `successors` into its cycles, each starting at its lowest number. */
function chain(successors: Map<number, number>): number[][] {
  const loops: number[][] = [];
  while (successors.size > 0) {
    const loop: number[] = [];
    for (let edge = Math.min(...successors.keys()); successors.has(edge); ) {
      const next = successors.get(edge) as number;
      successors.delete(edge);
      loop.push(edge);
      edge = next;
    }
    loops.push(loop);
  }
  return loops;
}
