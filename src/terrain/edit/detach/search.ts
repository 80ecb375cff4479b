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
const MAX_SIGNS_SIDE = 31;

/** A union-find set of the parts that were connected before the dig. */
interface PartGroup {
  parent?: PartGroup;
  /** The sample count of the largest part whose search has ended, or Infinity if a part is too large to be a piece. */
  largest: number;
}

const spanOf = (box: SampleBox): number => Math.max(box.maxX - box.minX, box.maxY - box.minY, box.maxZ - box.minZ);
const isTooLarge = ({ box }: Part): boolean => spanOf(box) >= MAX_PIECE_SIDE;

const largestFirst = (a: Part, b: Part): number =>
  b.count - a.count || a.box.minY - b.box.minY || a.box.minX - b.box.minX || a.box.minZ - b.box.minZ;

/** True only if the ground in the box is joined within it. A dig inside such a box has separated nothing. */
export function holdsTogether(kernel: Kernel, root: Octree, box: SampleBox): boolean {
  if (spanOf(box) >= MAX_SIGNS_SIDE) return false;
  const left = solidsIn(kernel, root, box);
  const first = left.findIndex(Boolean);
  if (first >= 0) takeJoined(left, box.maxX - box.minX + 1, first, left[first]);
  return !left.some(Boolean);
}

class PartGroups {
  private readonly byPart = new Map<Part, PartGroup>();

  of(part: Part): PartGroup {
    let group = this.byPart.get(part) ?? { largest: 0 };
    while (group.parent) group = group.parent;
    this.byPart.set(part, group);
    return group;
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

/** Explores until each group has at most one open part, which has outgrown the others. Returns the parts that ended. */
function exploreInStep(parts: Parts, groups: PartGroups, working: () => void): Part[] {
  const ended: Part[] = [];
  let open = [...parts.all];
  for (let isMoving = true; isMoving; working()) {
    const openCounts = new Map<PartGroup, number>();
    // A part that was joined to another goes on as that.
    open = [...new Set(open.map(({ blockParts }) => blockParts[0].part))].filter((part) => {
      const group = groups.of(part);
      if (isTooLarge(part)) group.largest = Infinity;
      else if (part.exits.length > 0) return openCounts.set(group, (openCounts.get(group) ?? 0) + 1);
      else group.largest = Math.max(group.largest, ended[ended.push(part) - 1].count);
      return false;
    });
    const due = open.filter((part) => openCounts.get(groups.of(part)) !== 1 || part.count <= groups.of(part).largest);
    for (const part of due) if (parts.all.has(part) && part.exits.length > 0) parts.advance(part);
    isMoving = due.length > 0;
  }
  for (const part of open) groups.of(part).largest = Infinity;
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
  const [remaining, groups] = [solidsOf(kernel, after), new PartGroups()];
  const cuts = new Parts(removedBetween(kernel, before, after, remaining), changed[0]);
  for (const box of changed) {
    forEachCorner(box, (x, y, z) => cuts.touch(x, y, z, ALL));
    working();
  }
  const parts = new Parts(remaining, changed[0], groups.join);
  for (const cut of cuts.finish(working)) {
    for (const blockPart of cut.blockParts) {
      const { x, y, z, rows, faces } = blockPart;
      const beside = faces.flatMap((face) =>
        parts.touch(x + face[0], y + face[1], z + face[2], pastFace(blockPart, face)),
      );
      const within = rows === ALL ? [] : parts.touch(x, y, z, dilated(rows, BLOCK_SIDE));
      for (const { part } of [...beside, ...within]) groups.join(cut, part);
      working();
    }
  }
  parts.joinTouched();
  return exploreInStep(parts, groups, working)
    .sort(largestFirst)
    .filter((part) => {
      const group = groups.of(part);
      if (part.count < group.largest) return true;
      // Of parts of equal size, only the first stays.
      group.largest = Infinity;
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
