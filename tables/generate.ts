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

const CHARACTERS_PER_LINE = 112;

/** The text of cell-tables.ts. */
export function generateTables(): string {
  return `// Written by \`npm run tables\`; change the generator, not this file. cells.ts numbers the samples and edges.
// Cases are separated by commas and a case's patches by spaces. A patch is its triangles, counter-clockwise seen from
// the air, each as three hexadecimal edge numbers. Bit i of a case is set when sample i is solid.

export const REGULAR_CELLS: string =
${stringLiteral(encodeTable(REGULAR_CELL, regularCost))};

export const TRANSITION_CELLS: string =
${stringLiteral(encodeTable(TRANSITION_CELL, transitionCost))};
`;
}

function encodeTable(cell: Cell, cost: Cost): string {
  const encodeCase = (cellCase: number): string =>
    outlines(cell, cellCase)
      .map((loop) => encodePatch(bestTriangulation(cell, cellCase, loop, cost)))
      .join(' ');
  return range(cell.caseCount).map(encodeCase).join(',');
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

function encodePatch(triangles: EdgeTriple[]): string {
  return triangles.flatMap((triangle) => triangle.map((edge) => edge.toString(16))).join('');
}

function stringLiteral(text: string): string {
  return range(Math.ceil(text.length / CHARACTERS_PER_LINE))
    .map((line) => `  '${text.slice(line * CHARACTERS_PER_LINE, (line + 1) * CHARACTERS_PER_LINE)}'`)
    .join(' +\n');
}
