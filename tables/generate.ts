// Derives the triangles of every regular and transition cell.
//
// The transition cell, and the choice of ambiguous faces that lets it join two resolutions, are from Eric Lengyel,
// "Voxel-Based Terrain for Real-Time Virtual Simulations", PhD dissertation, University of California, Davis, 2010.
// Nothing here is read from his tables: outlines.ts finds each patch from one rule, triangulate.ts lists the ways to
// fill it, and shape.ts ranks them.
import { type Cell, edgeAfter, REGULAR_CELL, range, TRANSITION_CELL } from './cells.js';
import { outlines } from './outlines.js';
import { type Cost, regularCost, transitionCost } from './shape.js';
import { allowedTriangulations, type EdgeTriple } from './triangulate.js';

const [PATCH_START, CASE_END] = [16, 17];

interface Patch {
  readonly loop: readonly number[];
  readonly triangles: readonly EdgeTriple[];
}

const arrayOf = (lines: number[][]): string => `[\n${lines.map((line) => `  ${line},\n`).join('')}]`;

/** The text of cell-tables.ts. */
export function generateTables(): string {
  const [regular, transition] = [casesOf(REGULAR_CELL, regularCost), casesOf(TRANSITION_CELL, transitionCost)];
  return `// Written by \`npm run tables\`; change the generator, not this file.
// Each line is a case. A patch is its triangles, counter-clockwise seen from the air, each as three edge numbers. Bit i
// of a case is set when sample i is solid. cells.ts numbers the samples and edges.

export const PATCH_START = ${PATCH_START};
export const CASE_END = ${CASE_END};

export const REGULAR_CELLS = ${arrayOf(regular.map(encodeCase))};

export const TRANSITION_CELLS = ${arrayOf(transition.map(encodeCase))};
`;
}

/** The text of src/kernels/assembly/mesher/recipes.ts. */
export function generateRecipes(): string {
  const recipe = (cell: Cell, cost: Cost): string => {
    const faces = cell.faces.map((face) => encodeFace(cell, face));
    const apexes = casesOf(cell, cost).map((patches) => patches.flatMap((patch) => apexesOf(patch)));
    return arrayOf([...faces, [0], ...apexes].filter((line) => line.length > 0));
  };
  return `// Written by \`npm run tables\`; change the generator, not this file.
// cases.ts builds the tables of tables/cell-tables.ts from these far smaller recipes. A recipe starts with the
// cell's faces. Each is a count of corners, and for each corner its bit of the case and the edge that leads to it. After
// a zero come the apexes of each case's triangles, wherever there is a choice.

export const REGULAR_RECIPE = memory.data<u8>(${recipe(REGULAR_CELL, regularCost)});

export const TRANSITION_RECIPE = memory.data<u8>(${recipe(TRANSITION_CELL, transitionCost)});
`;
}

const casesOf = (cell: Cell, cost: Cost): Patch[][] =>
  range(cell.caseCount).map((cellCase) =>
    outlines(cell, cellCase).map((loop) => ({ loop, triangles: bestTriangulation(cell, cellCase, loop, cost) })),
  );

const encodeCase = (patches: Patch[]): number[] => [
  ...patches.flatMap(({ triangles }) => [PATCH_START, ...triangles.flat()]),
  CASE_END,
];

/** An edge that has no number is never crossed, so any number can stand for it. */
const encodeFace = (cell: Cell, face: readonly number[]): number[] => [
  face.length,
  ...face.flatMap((sample, i) => [cell.caseBits[sample], Math.max(edgeAfter(cell, face, i + face.length - 1), 0)]),
];

/** How many steps after `first` the apex of the triangle on a chord is; then the same for the chords on its two sides. */
function apexesOf(patch: Patch, first = 0, last = patch.loop.length - 1): number[] {
  if (last - first <= 2) return [];
  const { loop, triangles } = patch;
  const [, edge] = triangles.find(([a, , c]) => a === loop[first] && c === loop[last]) as EdgeTriple;
  const apex = loop.indexOf(edge);
  return [apex - first, ...apexesOf(patch, first, apex), ...apexesOf(patch, apex, last)];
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
