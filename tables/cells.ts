// The two kinds of cell, as polyhedra. Their numbering is the one that cell-tables.ts uses.

export type Point = readonly [x: number, y: number, z: number];

export interface Cell {
  readonly caseCount: number;
  readonly samples: readonly Point[];
  /** For each sample, the bit of the case that is set when it is solid. */
  readonly caseBits: readonly number[];
  /** The edges that the surface can cross, as two samples each. */
  readonly edges: readonly (readonly [start: number, end: number])[];
  /** Each face's samples, counter-clockwise seen from outside the cell. */
  readonly faces: readonly (readonly number[])[];
}

export const range = (count: number): number[] => Array.from({ length: count }, (_, i) => i);

export const isSolid = (cell: Cell, cellCase: number, sample: number): boolean =>
  ((cellCase >> cell.caseBits[sample]) & 1) === 1;

/** The edge from a face's corner to its next, or -1 if that edge has no number. */
export const edgeAfter = (cell: Cell, face: readonly number[], corner: number): number =>
  cell.edges.findIndex((ends) => [corner, corner + 1].every((i) => ends.includes(face[i % face.length])));

/**
 * Sample i is at (i & 1, i >> 1 & 1, i >> 2). Edge 4 * axis + k runs along `axis`, and starts at offset k & 1 on the
 * next axis and k >> 1 on the one after.
 */
export const REGULAR_CELL: Cell = {
  caseCount: 256,
  samples: range(8).map((i) => [i & 1, (i >> 1) & 1, i >> 2]),
  caseBits: range(8),
  edges: range(12).map((edge) => {
    const axis = edge >> 2;
    const start = ((edge & 1) << ((axis + 1) % 3)) | (((edge >> 1) & 1) << ((axis + 2) % 3));
    return [start, start | (1 << axis)];
  }),
  faces: [
    [0, 4, 6, 2],
    [1, 3, 7, 5],
    [0, 1, 5, 4],
    [2, 6, 7, 3],
    [0, 2, 3, 1],
    [4, 5, 7, 6],
  ],
};

/**
 *   full resolution, z = 0       half resolution, z = 1, towards the inside of the coarse chunk
 *
 *   (6)--4--(7)--5--(8)          (11)-----13-----(12)
 *    9       10      11            |               |         y
 *   (3)--2--(4)--3--(5)           14               15        |
 *    6       7       8             |               |         +--x
 *   (0)--0--(1)--1--(2)           (9)-----12-----(10)
 *
 * Samples 9 to 12 repeat samples 0, 2, 6 and 8, so the four edges along z are never crossed and have no number.
 */
export const TRANSITION_CELL: Cell = {
  caseCount: 512,
  samples: [
    ...range(9).map((i): Point => [i % 3, Math.floor(i / 3), 0]),
    ...range(4).map((i): Point => [2 * (i & 1), i & 2, 1]),
  ],
  caseBits: [...range(9), 0, 2, 6, 8],
  edges: [
    ...[0, 1, 3, 4, 6, 7].map((start) => [start, start + 1] as const),
    ...range(6).map((start) => [start, start + 3] as const),
    [9, 10],
    [11, 12],
    [9, 11],
    [10, 12],
  ],
  faces: [
    ...[0, 1, 3, 4].map((corner) => [corner, corner + 3, corner + 4, corner + 1]),
    [9, 10, 12, 11],
    [0, 1, 2, 10, 9],
    [2, 5, 8, 12, 10],
    [8, 7, 6, 11, 12],
    [6, 3, 0, 9, 11],
  ],
};
