// What an undo or a redo leaves with nothing to hold it up, such as a piece that had settled on a build.
import type { Kernel } from '../../../kernels/kernel.js';
import type { Octree } from '../../../volume/octree.js';
import { overlayBetween } from '../../../volume/overlay.js';
import type { SampleBox } from '../../../volume/sample-box.js';
import { type Restore, writeRestore } from '../restore.js';
import type { Edit } from '../types.js';
import { noYields } from '../yields.js';
import { liftMeasured } from './measured-lift.js';
import { findLoose } from './search.js';

/** The edit that detaches the parts which the change from `before` to `after` has separated. Null if there are none. */
export function detachUnsupported(
  kernel: Kernel,
  [before, after]: readonly [Octree, Octree],
  changed: readonly SampleBox[],
  working: () => void,
): { edits: Edit[]; restores: Restore[] } | null {
  const parts = changed.length > 0 ? findLoose(kernel, before, after, changed, working) : [];
  if (parts.length === 0) return null;
  const { root, detached } = liftMeasured(kernel, after, parts, working);
  const restore = { overlay: overlayBetween(after, root, working), yields: { ...noYields(), detached } };
  return { edits: [{ type: 'restore', data: writeRestore(restore) }], restores: [restore] };
}
