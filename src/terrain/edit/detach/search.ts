// Finds what a dig has cut loose. Of the parts that were one before it, the largest stays, and so does any that is too
// large to be a piece. They are explored in step, so the cost follows the smaller ones.
import { MAX_PIECE_SIDE } from '../../../base/limits.js';
import type { Kernel } from '../../../kernels/kernel.js';
import { BLOCK_SIDE } from '../../../volume/block.js';
import { blockAt, forEachBlock, type Octree } from '../../../volume/octree.js';
import { cubeBox, type SampleBox } from '../../../volume/sample-box.js';
import { type Part, Parts, pastFace } from './parts.js';
import { ALL, dilated, forEachCorner, NONE, type RowsAt, solidsIn, solidsOf, takeJoined } from './rows.js';

/** The widest box whose signs the kernels give at once. */
const MAX_GLANCE = 31;

/** Parts that were one before the dig. */
interface Whole {
  parent?: Whole;
  /** The count of the largest whose search has ended. Infinity for one that is too large to be a piece. */
  largest: number;
}

const spanOf = (box: SampleBox): number => Math.max(box.maxX - box.minX, box.maxY - box.minY, box.maxZ - box.minZ);
const isTooLarge = ({ box }: Part): boolean => spanOf(box) >= MAX_PIECE_SIDE;

const largestFirst = (a: Part, b: Part): number =>
  b.count - a.count || a.box.minY - b.box.minY || a.box.minX - b.box.minX || a.box.minZ - b.box.minZ;

/** True only if the ground in the box is joined within it. A dig inside such a box has separated nothing. */
export function holdsTogether(kernel: Kernel, root: Octree, box: SampleBox): boolean {
  if (spanOf(box) >= MAX_GLANCE) return false;
  const left = solidsIn(kernel, root, box);
  const first = left.findIndex(Boolean);
  if (first >= 0) takeJoined(left, box.maxX - box.minX + 1, first, left[first]);
  return !left.some(Boolean);
}

class Wholes {
  private readonly byPart = new Map<Part, Whole>();

  of(part: Part): Whole {
    let whole = this.byPart.get(part) ?? { largest: 0 };
    while (whole.parent) whole = whole.parent;
    this.byPart.set(part, whole);
    return whole;
  }

  readonly join = (a: Part, b: Part): void => {
    const [kept, gone] = [this.of(a), this.of(b)];
    if (kept === gone) return;
    gone.parent = kept;
    kept.largest = Math.max(kept.largest, gone.largest);
  };
}

function removedBetween(kernel: Kernel, before: Octree, after: Octree, remaining: RowsAt): RowsAt {
  const former = solidsOf(kernel, before);
  return (x, y, z) => {
    const was = blockAt(before, x, y, z) === blockAt(after, x, y, z) ? NONE : former(x, y, z);
    const is = was === NONE ? NONE : remaining(x, y, z);
    return is === NONE ? was : was.map((bits, row) => bits & ~is[row]);
  };
}

/** Explores until each whole has at most one part left, which has outgrown the others. Returns those that ended. */
function race(parts: Parts, wholes: Wholes, working: () => void): Part[] {
  const ended: Part[] = [];
  let open = [...parts.all];
  for (let isMoving = true; isMoving; working()) {
    const rivals = new Map<Whole, number>();
    // A part that was joined to another goes on as that.
    open = [...new Set(open.map(({ blockParts }) => blockParts[0].part))].filter((part) => {
      const whole = wholes.of(part);
      if (isTooLarge(part)) whole.largest = Infinity;
      else if (part.exits.length > 0) return rivals.set(whole, (rivals.get(whole) ?? 0) + 1);
      else whole.largest = Math.max(whole.largest, ended[ended.push(part) - 1].count);
      return false;
    });
    const due = open.filter((part) => rivals.get(wholes.of(part)) !== 1 || part.count <= wholes.of(part).largest);
    for (const part of due) if (parts.all.has(part) && part.exits.length > 0) parts.advance(part);
    isMoving = due.length > 0;
  }
  for (const part of open) wholes.of(part).largest = Infinity;
  return ended;
}

/** The parts that are to fall, largest first. `changed` holds every sample that became air. */
export function findLoose(
  kernel: Kernel,
  before: Octree,
  after: Octree,
  changed: readonly SampleBox[],
  working: () => void,
): Part[] {
  const [remaining, wholes] = [solidsOf(kernel, after), new Wholes()];
  const wounds = new Parts(removedBetween(kernel, before, after, remaining), changed[0]);
  for (const box of changed) {
    forEachCorner(box, (x, y, z) => wounds.touch(x, y, z, ALL));
    working();
  }
  const parts = new Parts(remaining, changed[0], wholes.join);
  for (const wound of wounds.finish(working)) {
    for (const blockPart of wound.blockParts) {
      const { x, y, z, rows, faces } = blockPart;
      const beside = faces.flatMap((face) =>
        parts.touch(x + face[0], y + face[1], z + face[2], pastFace(blockPart, face)),
      );
      const within = rows === ALL ? [] : parts.touch(x, y, z, dilated(rows, BLOCK_SIDE));
      for (const { part } of [...beside, ...within]) wholes.join(wound, part);
      working();
    }
  }
  parts.joinTouched();
  return race(parts, wholes, working)
    .sort(largestFirst)
    .filter((part) => {
      const whole = wholes.of(part);
      if (part.count < whole.largest) return true;
      // Of equals, only the first stays.
      whole.largest = Infinity;
      return false;
    });
}

/** All the parts of a model, largest first. The kernel's field must be air. */
export function partsOf(kernel: Kernel, blocks: Octree, working: () => void): Part[] {
  const parts = new Parts(solidsOf(kernel, blocks), cubeBox(0, 0, 0, 1));
  forEachBlock(
    blocks,
    () => true,
    (_, ...cube) => forEachCorner(cubeBox(...cube), (x, y, z) => parts.touch(x, y, z, ALL)),
  );
  return parts.finish(working).sort(largestFirst);
}
