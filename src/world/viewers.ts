// A world's viewers, in metres, as the rings in voxels that the planner follows.
import { checkMembers, checkNotNegative, checkObject, checkPositive } from '../base/check.js';
import { KarstError } from '../base/error.js';
import { checkLimit, checkPosition, MAX_DETAIL_DISTANCE, MAX_VIEW_DISTANCE } from '../base/limits.js';
import { divide, length, subtract } from '../base/maths/vector.js';
import { type Rings, ringsFor, type View } from '../terrain/lod/rings.js';
import type { Surroundings } from '../terrain/paging/surroundings.js';
import { boxAround } from '../volume/sample-box.js';
import type { Viewer, ViewerOptions } from './types.js';

const MEMBERS = ['position', 'viewDistance', 'detailDistance'];
const DEFAULT_VIEW_DISTANCE = 4096;
const DEFAULT_DETAIL_DISTANCE = 96;
/**
 * The most that the default detail distance may be, in voxels. With small voxels, the default in metres would mean
 * gigabytes of chunks.
 */
const MAX_DEFAULT_DETAIL = 256;
/** A move longer than this many voxels, and than the detail distance, is a teleport. */
const TELEPORT_DISTANCE = 128;

interface ViewerState {
  readonly view: View;
  readonly rings: Rings;
  readonly surroundings: Surroundings;
}

export class Viewers {
  private readonly states = new Map<Viewer, ViewerState>();

  /** `checkOpen` throws once the world is disposed. */
  constructor(
    private readonly voxelSize: number,
    private readonly checkOpen: () => void,
    private readonly onChange: (viewers: Rings[], abrupt: boolean) => void,
    private readonly newSurroundings: () => Surroundings,
  ) {}

  add(options: ViewerOptions): Viewer {
    const { voxelSize } = this;
    const view = this.checkView(options, {
      position: this.checkPosition(checkObject(options, 'The viewer options').position),
      viewDistance: Math.min(DEFAULT_VIEW_DISTANCE / voxelSize, MAX_VIEW_DISTANCE),
      detailDistance: Math.min(DEFAULT_DETAIL_DISTANCE / voxelSize, MAX_DEFAULT_DETAIL),
    });
    const viewer: Viewer = {
      moveTo: (position) => this.change(viewer, (before) => ({ ...before, position: this.checkPosition(position) })),
      set: (changes) => this.change(viewer, (before) => this.checkView(changes, before)),
      remove: () => {
        this.states.get(viewer)?.surroundings.release();
        if (this.states.delete(viewer)) this.announce(true);
      },
    };
    this.setState(viewer, { view, rings: ringsFor(view), surroundings: this.newSurroundings() });
    this.announce(false);
    return viewer;
  }

  /** Resolves when the ground that the viewers see in full detail is in memory. */
  loaded(): Promise<unknown> {
    return Promise.all(Array.from(this.states.values(), ({ surroundings }) => surroundings.loaded));
  }

  private setState(viewer: Viewer, state: ViewerState): void {
    const { position, viewDistance, detailDistance } = state.view;
    this.states.set(viewer, state);
    state.surroundings.keep(boxAround([position], Math.min(viewDistance, detailDistance)));
  }

  private checkPosition(position: unknown): View['position'] {
    return divide(checkPosition(position, 'position', this.voxelSize), this.voxelSize);
  }

  private checkView(options: Partial<ViewerOptions>, before: View): View {
    const { position, viewDistance, detailDistance } = checkMembers(options, 'the viewer options', MEMBERS);
    const inVoxels = (metres: number, name: string, limit: number): number =>
      checkLimit(metres, name, limit, this.voxelSize) / this.voxelSize;
    const view = { ...before };
    if (position !== undefined) view.position = this.checkPosition(position);
    if (viewDistance !== undefined) {
      view.viewDistance = inVoxels(checkPositive(viewDistance, 'viewDistance'), 'viewDistance', MAX_VIEW_DISTANCE);
    }
    if (detailDistance !== undefined) {
      const metres = checkNotNegative(detailDistance, 'detailDistance');
      view.detailDistance = inVoxels(metres, 'detailDistance', MAX_DETAIL_DISTANCE);
    }
    return view;
  }

  private change(viewer: Viewer, update: (before: View) => View): void {
    this.checkOpen();
    const before = this.states.get(viewer);
    if (!before) throw new KarstError('disposed', 'This viewer was removed. Add another with world.addViewer().');
    const view = update(before.view);
    const rings = ringsFor(view, before.rings);
    this.setState(viewer, { ...before, view, rings });
    if (rings === before.rings) return;
    const moved = length(subtract(view.position, before.view.position));
    const shrunk = view.viewDistance < before.view.viewDistance || view.detailDistance < before.view.detailDistance;
    this.announce(shrunk || moved > Math.max(view.detailDistance, TELEPORT_DISTANCE));
  }

  private announce(abrupt: boolean): void {
    this.onChange(
      Array.from(this.states.values(), ({ rings }) => rings),
      abrupt,
    );
  }
}
