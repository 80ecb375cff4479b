// Finds the build that adds a piece's volume, by dry runs.
import { clamp, vec3 } from '../../core/geometry.js';
import type { Editor } from '../../edit/editor.js';
import { totalOf } from '../../edit/yields.js';
import type { Octree } from '../../storage/octree.js';
import type { Placed } from '../placed.js';
import { toWorld } from '../pose.js';
import { AS_IT_IS, buildOf, type Fit, maxGrowthOf, WELD } from './build.js';

/** Shares of the volume: a search ends at the first, and no other kind of build is tried within the second. */
const CLOSE = 0.025;
const CLOSE_ENOUGH = 0.045;
/** In cubic voxels: a smaller piece has no form that the world could keep, and a dry run of it costs little. */
const FORMLESS = 16;
const RUNS = 7;
const MIN_GROWTH = 0.25;

export interface Fitted {
  readonly fit: Fit;
  /** The cubic metres that it adds. */
  readonly volume: number;
}

/** What a build adds grows with its size, but in steps as it takes in samples, so this keeps the best that it met. */
function search(tryOut: (growth: number) => Fitted, target: number, maxGrowth: number): Fitted[] {
  const tried: Fitted[] = [];
  let [below, above]: (Fitted | undefined)[] = [];
  for (let growth = 1; tried.length < RUNS; ) {
    const last = tryOut(growth);
    tried.push(last);
    if (Math.abs(last.volume - target) <= CLOSE * target) break;
    if (last.volume < target) below = last;
    else above = last;
    if (below && above) {
      const share = clamp((target - below.volume) / (above.volume - below.volume), 0.15, 0.85);
      growth = below.fit.growth + share * (above.fit.growth - below.fit.growth);
    } else {
      // Each miss on the same side makes the step bolder.
      const step = clamp((target / last.volume) ** (tried.length / 3), 0.5, 2);
      growth = clamp(growth * step, MIN_GROWTH, maxGrowth);
      if (growth === last.fit.growth) break;
    }
  }
  return tried;
}

function* kindsOfFit(placed: Placed, voxelSize: number): Generator<Fit> {
  yield AS_IT_IS;
  yield { growth: 1, blend: 2 * WELD };
  if (placed.volume > FORMLESS * voxelSize ** 3) return;
  const center = toWorld(placed.pose, placed.center);
  yield { ...AS_IT_IS, ball: center };
  const [x, y, z] = [center.x, center.y, center.z].map((metres) => Math.round(metres / voxelSize) * voxelSize);
  yield { growth: 1, blend: 0, ball: vec3(x, y, z) };
}

/** `editor` is over the world's kernel, and `edits` holds what is within the piece's `reachOf`. */
export function fitInto(editor: Editor, edits: Octree, placed: Placed, voxelSize: number): Fitted {
  const miss = ({ volume }: Fitted): number => Math.abs(volume / placed.volume - 1);
  const tried: Fitted[] = [];
  for (const kind of kindsOfFit(placed, voxelSize)) {
    const tryOut = (growth: number): Fitted => {
      const fit = { ...kind, growth };
      editor.replace(edits);
      return { fit, volume: totalOf(editor.perform({ edits: [buildOf(placed, fit, voxelSize)] })?.yields.added ?? {}) };
    };
    tried.push(...search(tryOut, placed.volume, maxGrowthOf(placed, voxelSize)));
    if (tried.some((each) => miss(each) <= CLOSE_ENOUGH)) break;
  }
  editor.replace(null);
  return tried.reduce((best, each) => (miss(each) < miss(best) ? each : best));
}
