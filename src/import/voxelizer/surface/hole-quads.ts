// Across a hole in the mesh the solid ends where the winding number is a half, and no triangle is there to measure to.
// A small square on each lattice edge that crosses such a place stands in for one.
import { addScaled, cross, largestComponent, normalize, type Vec3, vec3 } from '../../../base/maths/vector.js';
import type { Steps } from '../../../base/threads/steps.js';
import { BLOCK_SIDE } from '../../../volume/block.js';
import { type BlockGrid, isShared } from '../grid/block-grid.js';
import type { WindingTree } from '../inside/winding-tree.js';
import { threadKernel } from '../kernel.js';
import { Facets } from '../triangles.js';

const AXES = [vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)];
/** In voxels. */
const GRADIENT_STEP = 0.25;

const fractionOf = (value: number): number => value - Math.round(value);

export function* findHoleQuads(grid: BlockGrid, capTree: WindingTree): Steps<Facets> {
  const holeQuads = new Facets();
  for (let slot = 0; slot < grid.blocks.length; slot++) {
    const [x, y, z] = grid.cubeOf(slot);
    const block = grid.blocks[slot];
    for (const [axis, step] of AXES.entries()) {
      const next = grid.block(x + step.x * BLOCK_SIDE, y + step.y * BLOCK_SIDE, z + step.z * BLOCK_SIDE);
      if (isShared(block) && next === block) continue;
      for (const index of unexplainedEdges(block, next, axis)) {
        addHoleQuad(holeQuads, capTree, vec3(x + (index & 15), y + ((index >> 4) & 15), z + (index >> 8)), axis);
      }
    }
    if (!isShared(block)) yield slot / grid.blocks.length;
  }
  return holeQuads;
}

/** The samples whose edge along `axis` changes sign with no facet across it. */
function unexplainedEdges(block: Int16Array, next: Int16Array, axis: number): Uint16Array {
  const { stored, nextStored, found, exports } = threadKernel();
  stored.set(block);
  nextStored.set(next);
  return found.subarray(0, exports.findUnexplainedEdges(axis));
}

/** The winding numbers of the mesh and of its caps add up to a whole number, so the caps alone place the hole quad. */
function addHoleQuad(holeQuads: Facets, capTree: WindingTree, start: Vec3, axis: number): void {
  const fromHalf = ({ x, y, z }: Vec3): number => fractionOf(capTree.at(x, y, z) - 0.5);
  const atStart = fromHalf(start);
  const atEnd = fromHalf(addScaled(start, AXES[axis], 1));
  const crosses = atStart * atEnd < 0;
  const centre = addScaled(start, AXES[axis], crosses ? atStart / (atStart - atEnd) : 0.5);
  const normal = (crosses && slantAt(centre, axis, fromHalf)) || AXES[axis];
  const u = normalize(cross(normal, AXES[(axis + 1) % 3]));
  const v = cross(normal, u);
  const corner = (alongU: number, alongV: number): number[] => {
    const point = addScaled(addScaled(centre, u, alongU), v, alongV);
    return [point.x, point.y, point.z];
  };
  const strip = Float64Array.of(...corner(-0.5, -0.5), ...corner(0.5, -0.5), ...corner(-0.5, 0.5), ...corner(0.5, 0.5));
  holeQuads.add(strip, 0, 0);
  holeQuads.add(strip, 3, 0);
}

/** The direction of the gradient, or null if it lies too nearly across `axis` to be trusted. */
function slantAt(centre: Vec3, axis: number, fromHalf: (point: Vec3) => number): Vec3 | null {
  const [x, y, z] = AXES.map((step) =>
    fractionOf(fromHalf(addScaled(centre, step, GRADIENT_STEP)) - fromHalf(addScaled(centre, step, -GRADIENT_STEP))),
  );
  const gradient = vec3(x, y, z);
  return Math.abs([x, y, z][axis]) > 0.01 * largestComponent(gradient) ? normalize(gradient) : null;
}
