// Exact distances to the facets, in the band around them.
import { BAND, BLOCK_SAMPLES, BLOCK_SIDE, DISTANCE_SCALE, packDistance } from '../../storage/block.js';
import { ALL_AIR, ALL_SOLID, type BlockGrid, type Cube, childCube, rootCube } from '../block-grid.js';
import { OverlapFilter } from '../overlap.js';
import type { Steps } from '../steps.js';
import { type Corners, type Facets, highest, lowest, normalOf } from '../triangles.js';

const LAST = BLOCK_SIDE - 1;
const FACETS_PER_STEP = 2000;
/** A prime above FACETS_PER_STEP, so that its multiples reach every facet of a batch once. */
const SCATTER = 7919;

// The block in hand. Per sample: 1 in air and -1 in the solid, and the distance so far, positive on that side.
const sides = new Float32Array(BLOCK_SAMPLES);
const nearest = new Float32Array(BLOCK_SAMPLES);

// The facet in hand, relative to the block.
const local = new Float64Array(9);
const normal = new Float64Array(3);
/** Per edge: the outward unit vector in the facet's plane and its offset, the same along the edge, and the length. */
const edges = new Float64Array(3 * 9);

/** Brings the grid's distances down to those of the facets. Only a swollen facet changes a sign. */
export function* measureDistances(grid: BlockGrid, facets: Facets): Steps<void> {
  const filter = new OverlapFilter(facets.corners, facets.count);
  const margin = BAND + facets.swellings.reduce((most, swelling) => Math.max(most, swelling), 0);

  function* visit(cube: Cube, triangles: Uint32Array, done: number, share: number): Steps<void> {
    if (cube[3] === BLOCK_SIDE) {
      // In batches, since a block of a dense mesh may hold most of it. The scratch arrays are free at every pause.
      for (let first = 0; first < triangles.length; first += FACETS_PER_STEP) {
        measureBlock(grid, cube, facets, triangles.subarray(first, first + FACETS_PER_STEP));
        yield done + (share * first) / triangles.length;
      }
      return;
    }
    const children = Array.from({ length: 8 }, (_, octant) => childCube(cube, octant))
      .filter(([x, y, z]) => grid.holds(x, y, z))
      .map((child) => ({ child, own: filter.within(triangles, child[0], child[1], child[2], child[3] - 1, margin) }));
    const total = children.reduce((sum, { own }) => sum + own.length, 0);
    let before = 0;
    for (const { child, own } of children) {
      if (own.length > 0) yield* visit(child, own, done + (share * before) / total, (share * own.length) / total);
      before += own.length;
    }
  }
  yield* visit(rootCube(grid.size), filter.all, 0, 1);
}

function measureBlock(grid: BlockGrid, [x, y, z]: Cube, facets: Facets, triangles: Uint32Array): void {
  const slot = grid.slot(x, y, z);
  const stored = grid.blocks[slot];
  for (let index = 0; index < BLOCK_SAMPLES; index++) {
    sides[index] = stored[index] < 0 ? -1 : 1;
    nearest[index] = Math.abs(stored[index]) / DISTANCE_SCALE;
  }
  // In scattered order: neighbours, taken in turn, would each beat the last, and few samples could be dismissed.
  for (let step = 0; step < triangles.length; step++) {
    const triangle = triangles[(step * SCATTER) % triangles.length];
    takeFacet(facets.corners, triangle * 9, x, y, z);
    measureFacet(facets.swellings[triangle]);
  }
  const block = stored === ALL_AIR || stored === ALL_SOLID ? new Int16Array(BLOCK_SAMPLES) : stored;
  for (let index = 0; index < BLOCK_SAMPLES; index++) {
    // A solid sample that lies on a facet must stay below zero.
    block[index] = packDistance(sides[index] < 0 ? Math.min(-nearest[index], -1e-9) : nearest[index]);
  }
  grid.blocks[slot] = block;
}

function takeFacet(corners: Corners, at: number, x: number, y: number, z: number): void {
  for (let corner = 0; corner < 9; corner += 3) {
    local[corner] = corners[at + corner] - x;
    local[corner + 1] = corners[at + corner + 1] - y;
    local[corner + 2] = corners[at + corner + 2] - z;
  }
  normalOf(local, 0, normal);
  for (let from = 0; from < 9; from += 3) {
    const to = (from + 3) % 9;
    const dx = local[to] - local[from];
    const dy = local[to + 1] - local[from + 1];
    const dz = local[to + 2] - local[from + 2];
    const length = Math.sqrt(dx * dx + dy * dy + dz * dz);
    const edge = from * 3;
    edges[edge + 4] = dx / length;
    edges[edge + 5] = dy / length;
    edges[edge + 6] = dz / length;
    edges[edge + 8] = length;
    edges[edge] = edges[edge + 5] * normal[2] - edges[edge + 6] * normal[1];
    edges[edge + 1] = edges[edge + 6] * normal[0] - edges[edge + 4] * normal[2];
    edges[edge + 2] = edges[edge + 4] * normal[1] - edges[edge + 5] * normal[0];
    for (let row = edge; row <= edge + 4; row += 4) {
      edges[row + 3] = -(
        edges[row] * local[from] +
        edges[row + 1] * local[from + 1] +
        edges[row + 2] * local[from + 2]
      );
    }
  }
}

/** The squared distance within the facet's plane to an edge, from a sample that is `outward` beyond its line. */
function toEdgeSquared(edge: number, outward: number, x: number, y: number, z: number): number {
  const along = edges[edge + 4] * x + edges[edge + 5] * y + edges[edge + 6] * z + edges[edge + 7];
  const past = along < 0 ? along : along > edges[edge + 8] ? along - edges[edge + 8] : 0;
  return outward * outward + past * past;
}

/** Visits the samples within reach of the facet's box. Most are dismissed by their distance from its plane alone. */
function measureFacet(swelling: number): void {
  const reach = BAND + swelling;
  const lowX = lowest(local, 0);
  const lowY = lowest(local, 1);
  const lowZ = lowest(local, 2);
  const highX = highest(local, 0);
  const highY = highest(local, 1);
  const highZ = highest(local, 2);
  const planeOffset = -(normal[0] * local[0] + normal[1] * local[1] + normal[2] * local[2]);
  const firstY = Math.max(Math.ceil(lowY - reach) | 0, 0);
  const lastY = Math.min(Math.floor(highY + reach) | 0, LAST);
  const lastZ = Math.min(Math.floor(highZ + reach) | 0, LAST);
  const heightStep = normal[0];
  const stepA = edges[0];
  const stepB = edges[9];
  const stepC = edges[18];
  for (let z = Math.max(Math.ceil(lowZ - reach) | 0, 0); z <= lastZ; z++) {
    const gapZ = z < lowZ ? lowZ - z : z > highZ ? z - highZ : 0;
    for (let y = firstY; y <= lastY; y++) {
      const gapY = y < lowY ? lowY - y : y > highY ? y - highY : 0;
      const spareSquared = reach * reach - gapY * gapY - gapZ * gapZ;
      if (spareSquared <= 0) continue;
      const spare = Math.sqrt(spareSquared);
      const lastX = Math.min(Math.floor(highX + spare) | 0, LAST);
      const row = (y + z * BLOCK_SIDE) * BLOCK_SIDE;
      const rowHeight = normal[1] * y + normal[2] * z + planeOffset;
      const rowA = edges[1] * y + edges[2] * z + edges[3];
      const rowB = edges[10] * y + edges[11] * z + edges[12];
      const rowC = edges[19] * y + edges[20] * z + edges[21];
      for (let x = Math.max(Math.ceil(lowX - spare) | 0, 0); x <= lastX; x++) {
        const shift = swelling * sides[row + x];
        const limit = nearest[row + x] + shift;
        const height = rowHeight + heightStep * x;
        const room = limit * Math.abs(limit) - height * height;
        const a = rowA + stepA * x;
        const b = rowB + stepB * x;
        const c = rowC + stepC * x;
        // Twice the largest of a, b, c and 0, without branches, which would often be mispredicted.
        const ab = a + b + Math.abs(a - b);
        const c0 = c + Math.abs(c);
        const beyond = (ab + c0 + Math.abs(ab - c0)) * 0.25;
        if (beyond * beyond >= room) continue;
        let aside = a > 0 || b > 0 || c > 0 ? Infinity : 0;
        if (a > 0) aside = toEdgeSquared(0, a, x, y, z);
        if (b > 0) aside = Math.min(aside, toEdgeSquared(9, b, x, y, z));
        if (c > 0) aside = Math.min(aside, toEdgeSquared(18, c, x, y, z));
        if (aside < room) nearest[row + x] = Math.sqrt(height * height + aside) - shift;
      }
    }
  }
}
