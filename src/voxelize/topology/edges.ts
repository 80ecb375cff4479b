import { TripleTable } from './triple-table.js';

/** A half-edge is named by the place in `indices` of the corner it starts from. This is where it ends. */
export const nextCorner = (corner: number): number => (corner % 3 === 2 ? corner - 2 : corner + 1);

export interface Edges {
  /** Two numbers and a zero for each edge: its lower vertex and its higher one. */
  ends: Int32Array;
  count: number;
  /** Per half-edge, its edge. */
  edgeOf: Int32Array;
  /** Per half-edge, the other one of an edge that exactly two triangles share, or -1. */
  across: Int32Array;
}

export function findEdges(indices: Uint32Array): Edges {
  const table = new TripleTable(indices.length);
  const edgeOf = new Int32Array(indices.length);
  const firstUse = new Int32Array(indices.length).fill(-1);
  const across = new Int32Array(indices.length).fill(-1);
  const crowded = new Uint8Array(indices.length);
  for (let corner = 0; corner < indices.length; corner++) {
    const from = indices[corner];
    const to = indices[nextCorner(corner)];
    const edge = table.idOf(Math.min(from, to), Math.max(from, to), 0);
    edgeOf[corner] = edge;
    const first = firstUse[edge];
    if (first < 0) {
      firstUse[edge] = corner;
    } else if (across[first] >= 0) {
      across[across[first]] = -1;
      across[first] = -1;
      crowded[edge] = 1;
    } else if (!crowded[edge]) {
      across[first] = corner;
      across[corner] = first;
    }
  }
  return { ends: table.triples, count: table.count, edgeOf, across };
}

/** The half-edges that no opposite one cancels, as pairs of vertices, once the marked triangles are turned over. */
export function rimOf(indices: Uint32Array, { ends, count, edgeOf }: Edges, turned?: Uint8Array): number[] {
  const upwardSurplus = new Int32Array(count);
  for (let corner = 0; corner < indices.length; corner++) {
    const upward = indices[corner] < indices[nextCorner(corner)];
    upwardSurplus[edgeOf[corner]] += upward === (turned?.[Math.floor(corner / 3)] === 1) ? -1 : 1;
  }
  const rim: number[] = [];
  for (let edge = 0; edge < count; edge++) {
    for (let left = upwardSurplus[edge]; left > 0; left--) rim.push(ends[edge * 3], ends[edge * 3 + 1]);
    for (let left = upwardSurplus[edge]; left < 0; left++) rim.push(ends[edge * 3 + 1], ends[edge * 3]);
  }
  return rim;
}
