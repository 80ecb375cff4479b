// Carries out edits and ray tools on its own copy of the edit octree.
import { addScaled, type Ray } from '../core/geometry.js';
import type { Kernel } from '../kernels/kernel.js';
import { raycast } from '../query/raycast.js';
import { Surface } from '../query/surface.js';
import type { Octree, SampleBox } from '../storage/octree.js';
import { difference, type Patch } from '../storage/patch.js';
import { applyEdit } from './apply.js';
import { brushFor, type Samplers } from './brush.js';
import type { Edit, RayTool, Shape } from './types.js';

export type EditRequest = { readonly edits: Edit[] } | { readonly ray: Ray; readonly tool: RayTool };

export interface EditOutcome {
  readonly patch: Patch;
  /** Together they hold every changed sample. */
  readonly changed: SampleBox[];
  /** What a ray tool came to. */
  readonly edit?: Edit;
}

export class Editor {
  private surface: Surface;
  private readonly samplers: Samplers = new Map();

  /** `working` is called often during a long edit. */
  constructor(
    private readonly kernel: Kernel,
    private readonly working: () => void,
  ) {
    this.surface = new Surface(kernel, null);
  }

  replace(edits: Octree): void {
    this.surface = new Surface(this.kernel, edits);
  }

  /** Null if a ray tool misses. */
  perform(request: EditRequest): EditOutcome | null {
    if ('edits' in request) return this.apply(request.edits);
    const { origin, direction } = request.ray;
    const { radius, reach, pierce, ...action } = request.tool;
    const hit = raycast(this.surface, origin, direction, reach, this.working);
    const atHit: Shape | null = hit && { type: 'sphere', center: hit.point, radius };
    const shape: Shape | null = pierce
      ? { type: 'capsule', from: origin, to: addScaled(origin, direction, reach), radius }
      : atHit;
    if (!shape) return null;
    const edit = { ...action, shape };
    const outcome = this.apply([edit]);
    return hit || outcome.patch ? { ...outcome, edit } : null;
  }

  private apply(edits: Edit[]): EditOutcome {
    const { kernel, surface } = this;
    const changed: SampleBox[] = [];
    const visited = (box: SampleBox, isChanged: boolean): void => {
      if (isChanged) changed.push(box);
      this.working();
    };
    let root = surface.edits;
    for (const edit of edits) {
      root = applyEdit(root, edit, brushFor(edit, kernel.image.voxelSize, this.samplers), kernel, visited);
    }
    const patch = difference(surface.edits, root);
    surface.update(root, changed);
    return { patch, changed };
  }
}
