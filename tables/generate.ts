// Derives the triangles of every regular and transition cell.
//
// The transition cell, and the choice of ambiguous faces that lets it join two resolutions, are from Eric Lengyel,
// "Voxel-Based Terrain for Real-Time Virtual Simulations", PhD dissertation, University of California, Davis, 2010.
// Nothing here is read from his tables: outlines.ts finds each patch from one rule, triangulate.ts lists the ways to
// fill it, and shape.ts ranks them.
import { type Cell, REGULAR_CELL, range, TRANSITION_CELL } from './cells.js';
import { outlines } from './outlines.js';
import { type Cost, regularCost, transitionCost } from './shape.js';
import { allowedTriangulations, type EdgeTriple } from './triangulate.js';

const [PATCH_START, CASE_END] = [16, 17];

/** The text of cell-tables.ts. */
export function generateTables(): string {
  return `// Written by \`npm run tables\`; change the generator, not this file. It is both AssemblyScript and TypeScript.
// Each line is a case. A patch is its triangles, counter-clockwise seen from the air, each as three edge numbers. Bit i
// of a case is set when sample i is solid. cells.ts numbers the samples and edges.

export const PATCH_START: u8 = ${PATCH_START};
export const CASE_END: u8 = ${CASE_END};

export const REGULAR_CELLS: u8[] = [
${encodeTable(REGULAR_CELL, regularCost)}];

export const TRANSITION_CELLS: u8[] = [
${encodeTable(TRANSITION_CELL, transitionCost)}];
`;
}

function encodeTable(cell: Cell, cost: Cost): string {
  const encodeCase = (cellCase: number): string => {
    const patches = outlines(cell, cellCase).map((loop) => bestTriangulation(cell, cellCase, loop, cost).flat());
    return `  ${[...patches.flatMap((corners) => [PATCH_START, ...corners]), CASE_END]},\n`;
  };
  return range(cell.caseCount).map(encodeCase).join('');
}

function bestTriangulation(cell: Cell, cellCase: number, loop: number[], cost: Cost): EdgeTriple[] {
  let best: EdgeTriple[] | undefined;
  let lowest = Infinity;
  for (const triangles of allowedTriangulations(cell, loop)) {
    const total = triangles.reduce((sum, triangle) => sum + cost(triangle, cellCase), 0);
    if (total < lowest) [best, lowest] = [triangles, total];
  }
  if (!best) throw new Error(`Case ${cellCase} of ${cell.caseCount}: the loop ${loop} needs an inner edge in a face.`);
  return best;
}
