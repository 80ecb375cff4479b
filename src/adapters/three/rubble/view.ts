// A three.js object that draws rubble from the simulation's own GPU buffers, with no copy.
import { uniform } from 'three/tsl';
import {
  type Camera,
  IndirectStorageBufferAttribute,
  Mesh,
  type Node,
  Object3D,
  StorageBufferAttribute,
  Vector3,
  type WebGPURenderer,
} from 'three/webgpu';
import { invalid } from '../../../base/check.js';
import { KarstError } from '../../../base/error.js';
import { type RunningRubble, runningOf } from '../../../features/rubble/rubble.js';
import { COUNTERS } from '../../../features/rubble/simulation.js';
import type { Rubble } from '../../../features/rubble/types.js';
import { beginHighPrecision, endHighPrecision, findEye } from '../camera.js';
import { changedThreeError, dispatchDispose, requireThree } from '../versions.js';
import type { TerrainView } from '../view.js';
import { type ViewListener, viewListenersOf } from '../view-listeners.js';
import { cubesGeometry, cubesMaterial } from './cubes.js';

/** three has no public way to draw from a buffer that it did not make. It makes none where it finds one here. */
interface RendererBackend {
  readonly device?: GPUDevice;
  get(attribute: object): { buffer?: Pick<GPUBuffer, 'destroy'> };
}

const eye = new Vector3();
/** The storage buffers that the cubes' vertex shader reads. */
const SOURCES = ['particles', 'clumps', 'surfaceVoxels', COUNTERS];

function checkVertexStorage({ limits }: GPUDevice): void {
  // An implementation without the compatibility level has one limit for all stages.
  const allowed = limits.maxStorageBuffersInVertexStage ?? limits.maxStorageBuffersPerShaderStage;
  if (allowed >= SOURCES.length) return;
  throw new KarstError(
    'unsupported',
    `RubbleView needs a maxStorageBuffersInVertexStage of ${SOURCES.length}, but this device has ${allowed}. ` +
      "If the adapter allows more, ask for it in the device's or the renderer's requiredLimits.",
  );
}

/**
 * Draws rubble as lit cubes: `scene.add(view)`, then `view.update(camera)` before each frame. Its local space is the
 * world's, and its `castShadow`, `receiveShadow` and `layers` apply to the cubes.
 *
 * @example
 * ```ts
 * import type { Rubble } from 'karst/rubble';
 * import { RubbleView } from 'karst/rubble/three';
 * import type { WebGPURenderer } from 'three/webgpu';
 *
 * declare const rubble: Rubble;
 * declare const gpuRenderer: WebGPURenderer;
 * const rubbleView = new RubbleView(rubble, gpuRenderer, view);
 * scene.add(rubbleView);
 * ```
 */
export class RubbleView extends Object3D {
  private readonly rubble: RunningRubble;
  private readonly mesh: Mesh;
  private readonly anchor = uniform(new Vector3(), 'ivec3' as 'vec3');
  private readonly ahead = uniform(0);
  private readonly cleanups: (() => unknown)[] = [];

  /** Given the `terrain`, baked rubble stays until the very frame in which that shows it. */
  constructor(rubble: Rubble, renderer: WebGPURenderer, terrain?: TerrainView) {
    super();
    requireThree(180, 'RubbleView');
    const running = runningOf(rubble);
    this.rubble = running;
    const backend = renderer?.backend as unknown as RendererBackend | undefined;
    if (backend?.device !== running.setup.device) {
      throw invalid('renderer', "a WebGPURenderer on the rubble's device, after `await renderer.init()`", renderer);
    }
    if (typeof backend.get !== 'function') throw changedThreeError('RubbleView', 'use an earlier three.js');
    checkVertexStorage(running.setup.device);
    const listeners = terrain && viewListenersOf.get(terrain);
    if (terrain !== undefined && !listeners) throw invalid('terrain', 'a TerrainView that is not disposed', terrain);

    const lend = <Attribute extends StorageBufferAttribute>(attribute: Attribute, name: string): Attribute => {
      backend.get(attribute).buffer = running.simulation.buffers.reserve(name);
      this.cleanups.push(() => {
        backend.get(attribute).buffer = { destroy: () => undefined };
        // Attributes have this only from r184.
        attribute.dispose?.();
      });
      return attribute;
    };
    const [particles, clumps, surfaceVoxels, counters] = SOURCES.map((name) =>
      lend(new StorageBufferAttribute(new Uint32Array(4), 4), name),
    );
    const geometry = cubesGeometry().setIndirect(
      lend(new IndirectStorageBufferAttribute(new Uint32Array(5), 5), COUNTERS),
    );
    const anchor = this.anchor as unknown as Node<'ivec3'>;
    const material = cubesMaterial({ particles, clumps, surfaceVoxels, counters }, anchor, this.ahead);
    this.mesh = Object.assign(new Mesh(geometry, material), { name: 'karst rubble', frustumCulled: false });
    Object.assign(this.mesh, { onBeforeRender: beginHighPrecision, onAfterRender: endHighPrecision, raycast() {} });
    this.mesh.scale.setScalar(running.voxelSize);
    this.add(this.mesh);

    const watcher = { revision: listeners ? -1 : Infinity, end: () => this.dispose() };
    const show = (revision: number): void => {
      watcher.revision = revision;
      running.retire();
    };
    const listener: ViewListener = { onUpdate: show, dispose: () => show(Infinity) };
    running.watchers.add(watcher);
    listeners?.add(listener);
    this.cleanups.push(() => {
      listeners?.delete(listener);
      running.watchers.delete(watcher);
      running.retire();
      geometry.dispose();
      material.dispose();
    });
  }

  /**
   * Call this before each frame. Cubes are placed from near the camera, so that they are steady however far out it is.
   *
   * @example
   * ```ts
   * import type { RubbleView } from 'karst/rubble/three';
   *
   * declare const rubbleView: RubbleView;
   * rubbleView.update(camera);
   * renderer.render(scene, camera);
   * ```
   */
  update(camera: Camera): void {
    const { rubble, mesh } = this;
    rubble.open();
    if (this.cleanups.length === 0) throw new KarstError('disposed', 'This RubbleView was disposed. Make a new one.');
    const anchor = this.anchor.value
      .copy(findEye(camera, this, eye))
      .divideScalar(rubble.voxelSize)
      .round();
    mesh.position.copy(anchor).multiplyScalar(rubble.voxelSize);
    this.ahead.value = rubble.remainder;
    Object.assign(mesh, { castShadow: this.castShadow, receiveShadow: this.receiveShadow, layers: this.layers });
    mesh.visible = rubble.counts.voxels > 0;
  }

  /**
   * Removes the view, and leaves the rubble running. Disposing of the rubble does this too. Safe to call twice.
   *
   * @example
   * ```ts
   * import type { RubbleView } from 'karst/rubble/three';
   *
   * declare const rubbleView: RubbleView;
   * rubbleView.dispose();
   * ```
   */
  override dispose(): void {
    for (const end of this.cleanups.splice(0)) end();
    this.clear().removeFromParent();
    dispatchDispose(this);
  }
}
