// How badly shaped a triangle is, with every crossing in the middle of its edge. All the arithmetic is on small
// binary fractions, so it is exact, and ties fall the same way everywhere.
import { type Cell, isSolid, type Point, REGULAR_CELL, TRANSITION_CELL } from './cells.js';
import type { EdgeTriple } from './triangulate.js';

export type Cost = (triangle: EdgeTriple, cellCase: number) => number;

/** Large enough that the lengths of sides only break ties. */
const FIRST_PRIORITY = 65536;

/** Sides that stay near the trilinear surface come first, then short ones. */
export const regularCost: Cost = (triangle, cellCase) => {
  let cost = 0;
  for (const [from, to] of sides(REGULAR_CELL, triangle)) {
    cost += FIRST_PRIORITY * Math.abs(trilinear(cellCase, midpoint(from, to))) + squaredDistance(from, to);
  }
  return cost;
};

/**
 * Triangles that reach the half-resolution face come first, then short sides. Level ground crosses the full-resolution
 * face in a straight line, so a triangle with all its corners there would have no area.
 */
export const transitionCost: Cost = (triangle) => {
  const ownSides = sides(TRANSITION_CELL, triangle);
  let cost = ownSides.every(([from]) => from[2] === 0) ? FIRST_PRIORITY : 0;
  for (const [from, to] of ownSides) cost += squaredDistance(from, to);
  return cost;
};

function sides(cell: Cell, triangle: EdgeTriple): [Point, Point][] {
  const corners = triangle.map((edge) => {
    const [start, end] = cell.edges[edge];
    return midpoint(cell.samples[start], cell.samples[end]);
  });
  return corners.map((corner, i) => [corner, corners[(i + 1) % 3]]);
}

/** The density inside a regular cell whose samples are -1 where solid and 1 elsewhere. */
function trilinear(cellCase: number, point: Point): number {
  return REGULAR_CELL.samples.reduce((sum, position, sample) => {
    const weight = position.reduce((product, at, axis) => product * (1 - Math.abs(point[axis] - at)), 1);
    return sum + (isSolid(REGULAR_CELL, cellCase, sample) ? -weight : weight);
  }, 0);
}

const midpoint = (a: Point, b: Point): Point => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2, (a[2] + b[2]) / 2];

const squaredDistance = (a: Point, b: Point): number =>
  a.reduce((sum, at, axis) => sum + (at - b[axis]) * (at - b[axis]), 0);
