// Fills the regions of air that hold the seeds: a whole block at a time where it is empty, else sample by sample.
import { KarstError } from '../../../base/error.js';
import type { Vec3 } from '../../../base/maths/vector.js';
import type { Steps } from '../../../base/threads/steps.js';
import { BLOCK_SHIFT, BLOCK_SIDE, SATURATED } from '../../../volume/block.js';
import { ALL_AIR, ALL_SOLID, type BlockGrid } from '../grid/block-grid.js';
import { MESH_START, type MeshLattice } from '../grid/lattice.js';
import {
  distanceAt,
  IdQueue,
  indexOf,
  type Neighbours,
  OUTSIDE,
  SIDES,
  sampleAt,
  sampleId,
  slotOf,
} from '../grid/sample-ids.js';

const VISITS_PER_STEP = 20_000;
/** The most steps through the skin from a seed: its depth, along a diagonal. */
const MAX_SINKING = 6;

/** `grid` is the skin of `solid`. What is flooded becomes saturated solid. */
export function* floodSeeds(
  grid: BlockGrid,
  solid: BlockGrid,
  neighbours: Neighbours,
  seeds: readonly Vec3[],
  { min, voxelSize }: MeshLattice,
): Steps<void> {
  const flood = new Flood(grid, neighbours);
  for (const [index, { x, y, z }] of seeds.entries()) {
    const cell = [x, y, z].map((part, axis) => Math.round(MESH_START + (part - min[axis]) / voxelSize));
    const isOnGrid = cell.every((part, axis) => part >= 0 && part < grid.size[axis]);
    flood.enter(isOnGrid ? sink(grid, solid, neighbours, sampleAt(grid, cell[0], cell[1], cell[2])) : OUTSIDE);
    while (flood.advance(VISITS_PER_STEP)) yield index / seeds.length;
    if (!flood.hasLeaked) continue;
    throw new KarstError(
      'invalid-argument',
      `The region around options.fill.seeds[${index}], (${x}, ${y}, ${z}), leaks to the outside: the seed is not in ` +
        "the mesh, or the surface around it has a hole. Move the seed, or use fill: 'solid', which closes holes.",
    );
  }
}

/** A seed in the skin means the hollow under it, so it sinks into the solid until it meets air, if it can. */
function sink(grid: BlockGrid, solid: BlockGrid, neighbours: Neighbours, seed: number): number {
  let id = seed;
  for (let step = 0; step < MAX_SINKING && distanceAt(grid, id) < 0; step++) {
    const from = id;
    for (let side = 0; side < SIDES; side++) {
      const next = neighbours.ofSample(from, side);
      const deeper = distanceAt(solid, id) - distanceAt(solid, next);
      if (deeper > 0 || (deeper === 0 && distanceAt(grid, next) > distanceAt(grid, id))) id = next;
    }
  }
  return id;
}

class Flood {
  hasLeaked = false;
  /** The blocks and samples that are filled, and whose neighbours have yet to be visited. */
  private readonly blocks = new IdQueue();
  private readonly samples = new IdQueue();

  constructor(
    private readonly grid: BlockGrid,
    private readonly neighbours: Neighbours,
  ) {}

  enter(id: number): void {
    if (id === OUTSIDE) {
      this.hasLeaked = true;
      return;
    }
    const block = this.grid.blocks[slotOf(id)];
    if (block === ALL_AIR) {
      this.grid.blocks[slotOf(id)] = ALL_SOLID;
      this.blocks.push(slotOf(id));
    } else if (block[indexOf(id)] >= 0) {
      block[indexOf(id)] = -SATURATED;
      this.samples.push(id);
    }
  }

  /** Returns whether there is more to do. Blocks go first, as they find a leak soonest. */
  advance(visits: number): boolean {
    const { blocks, samples, neighbours } = this;
    for (let left = visits; left > 0; left--) {
      if (this.hasLeaked || (blocks.isEmpty && samples.isEmpty)) return false;
      if (blocks.isEmpty) {
        const id = samples.shift();
        for (let side = 0; side < SIDES; side++) this.enter(neighbours.ofSample(id, side));
      } else {
        this.leaveBlock(blocks.shift());
        left -= BLOCK_SIDE * BLOCK_SIDE;
      }
    }
    return true;
  }

  private leaveBlock(slot: number): void {
    for (let side = 0; side < SIDES; side++) {
      const next = this.neighbours.ofBlock(slot, side);
      if (next === OUTSIDE) this.hasLeaked = true;
      else this.enterFace(next, side ^ 1);
    }
  }

  private enterFace(slot: number, side: number): void {
    const [along, u, v] = [0, 1, 2].map((turn) => (((side >> 1) + turn) % 3) * BLOCK_SHIFT);
    const layer = side & 1 ? (BLOCK_SIDE - 1) << along : 0;
    for (let j = 0; j < BLOCK_SIDE && this.grid.blocks[slot] !== ALL_SOLID; j++) {
      for (let i = 0; i < BLOCK_SIDE; i++) this.enter(sampleId(slot, layer | (i << u) | (j << v)));
    }
  }
}
