import { type Camera, type Material, MeshStandardMaterial, Object3D, Vector3 } from 'three';
import { checkMembers, checkNotNegative, invalid } from '../../base/check.js';
import { KarstError } from '../../base/error.js';
import { type ExtensionHost, hostOf } from '../../world/extension.js';
import type { Viewer, ViewerOptions, World } from '../../world/types.js';
import { findEye } from './camera.js';
import { TerrainBatches } from './chunks/terrain-batches.js';
import { Fade } from './fade.js';
import { SwapQueue } from './swap-queue.js';
import { type ViewListener, viewListenersOf } from './view-listeners.js';

export interface TerrainViewOptions extends Omit<ViewerOptions, 'position'> {
  /** Default: a MeshStandardMaterial with vertex colours. See `TerrainView.material`. */
  material?: Material | readonly Material[];
  /** Seconds that a change of LOD takes to dissolve into place; 0 for at once. Default: 0.3. */
  fadeTime?: number;
}

const OPTIONS = ['material', 'fadeTime', 'viewDistance', 'detailDistance'];
const DEFAULT_FADE_TIME = 0.3;

const eye = new Vector3();

function checkMaterial(value: Material | readonly Material[]): Material | readonly Material[] {
  const list: readonly Material[] = Array.isArray(value) ? [...value] : [value];
  if (list.length === 0 || !list.every((material) => material?.isMaterial)) {
    throw invalid('material', 'a three.js material, or a list of at least one', value);
  }
  return Array.isArray(value) ? list : value;
}

/**
 * Draws a world on any three.js renderer: `scene.add(view)`, then `view.update(camera)` before each frame. The view's
 * local space is the world's. Its `castShadow`, `receiveShadow`, `layers` and `renderOrder` apply to the terrain.
 */
export class TerrainView extends Object3D {
  /** Follows the camera. Its `set` changes the view and detail distances. */
  readonly viewer: Viewer;
  private readonly defaultMaterial = new MeshStandardMaterial({ vertexColors: true });
  private readonly batches: TerrainBatches;
  private readonly fade: Fade;
  private readonly queue: SwapQueue;
  private readonly unsubscribe: () => void;
  private readonly host: ExtensionHost;
  private readonly listeners = new Set<ViewListener>();
  /** That of the last edit in the queue, or through it. */
  private queuedRevision: number;
  private currentMaterial: Material | readonly Material[];
  private disposed = false;

  constructor(world: World, options: TerrainViewOptions = {}) {
    super();
    this.host = hostOf(world);
    const revision = this.host.shownRevision;
    const {
      material = this.defaultMaterial,
      fadeTime = DEFAULT_FADE_TIME,
      ...distances
    } = checkMembers(options, 'options', OPTIONS);
    this.currentMaterial = checkMaterial(material);
    const fades = checkNotNegative(fadeTime, 'fadeTime') > 0;
    this.viewer = world.addViewer({ ...distances, position: { x: 0, y: 0, z: 0 } });
    this.batches = new TerrainBatches(this, world.voxelSize, fades, (lod) => this.materialFor(lod));
    this.fade = new Fade(this.batches, fadeTime);
    this.queue = new SwapQueue(this.batches, this.fade, revision);
    this.queuedRevision = revision;
    viewListenersOf.set(this, this.listeners);

    const shown = [...world.chunks()];
    if (shown.length > 0) this.queue.push({ added: shown, removed: [], cause: 'view', revision });
    this.unsubscribe = world.on('swap', (swap) => {
      if (swap.cause === 'edit') this.queuedRevision = swap.revision;
      this.queue.push(swap);
    });
  }

  /** One material, or one for each LOD, where the last serves the rest. The view never disposes of a caller's. */
  get material(): Material | readonly Material[] {
    return this.currentMaterial;
  }

  set material(value: Material | readonly Material[]) {
    this.currentMaterial = checkMaterial(value);
    this.fade.finish();
    this.batches.syncSettings();
  }

  /** True while the world has swaps that further calls to `update` will show, or one is fading in. */
  get pending(): boolean {
    return !this.queue.isEmpty || this.fade.isRunning;
  }

  /** Moves the viewer to the camera, uploads a frame's share of new chunks, and reveals the swaps that are complete. */
  update(camera: Camera): void {
    if (this.disposed) throw new KarstError('disposed', 'This TerrainView was disposed. Make a new one.');
    this.viewer.moveTo(findEye(camera, this, eye));
    this.batches.follow(eye);
    this.fade.advance(performance.now() / 1000);
    this.queueUnseenEdits();
    this.queue.advance();
    this.batches.syncSettings();
    for (const listener of this.listeners) listener.onUpdate(this.queue.revision, this.materialFor(0));
  }

  /** Removes the viewer and frees the GPU's memory. Safe to call twice, and after the world is disposed. */
  override dispose(): void {
    if (this.disposed) return;
    this.disposed = true;
    for (const listener of this.listeners) listener.dispose();
    viewListenersOf.delete(this);
    this.unsubscribe();
    this.viewer.remove();
    this.fade.finish();
    this.queue.clear();
    this.batches.dispose();
    this.defaultMaterial.dispose();
    super.dispose();
  }

  /** An edit that changes no chunk brings no swap, but its pieces must still have their turn. */
  private queueUnseenEdits(): void {
    const revision = this.host.shownRevision;
    if (revision <= this.queuedRevision) return;
    this.queuedRevision = revision;
    this.queue.push({ added: [], removed: [], cause: 'edit', revision });
  }

  private materialFor(lod: number): Material {
    const material = this.currentMaterial;
    return 'isMaterial' in material ? material : material[Math.min(lod, material.length - 1)];
  }
}
