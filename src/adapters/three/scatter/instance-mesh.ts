// The InstancedMesh that draws one level of one scatter layer, and culls it in each pass.
import {
  type BufferGeometry,
  type Camera,
  type Frustum,
  type FrustumArray,
  InstancedBufferAttribute,
  InstancedMesh,
  type Material,
  Sphere,
  Vector3,
} from 'three';
import { beginHighPrecision, endHighPrecision } from '../camera.js';
import { localFrustumOf, toLocalFrustum } from '../local-frustum.js';
import type { InstanceOrder } from './instance-order.js';

/** A mesh takes part in every pass of this many frames, seen or not, so that its shaders are built at the start. */
const WARM_UP_FRAMES = 60;

/** The counts to restore. Draws nest, because shadow maps are rendered inside the first draw that needs them. */
const outerCounts: number[] = [];

/**
 * A mesh with room for a fixed number of instances, which are placed from its `position`. `count` is the number of all
 * of them, but during a draw it leaves out those that are culled.
 */
export class InstanceMesh extends InstancedMesh {
  declare instanceColor: InstancedBufferAttribute;
  private culls = true;
  private wasDrawn = false;
  private drawnFrames = 0;

  constructor(
    name: string,
    geometry: BufferGeometry,
    material: Material | Material[],
    capacity: number,
    private readonly order: InstanceOrder,
  ) {
    super(geometry, material, 0);
    this.name = name;
    this.instanceMatrix = new InstancedBufferAttribute(new Float32Array(capacity * 16), 16);
    this.instanceColor = new InstancedBufferAttribute(new Float32Array(capacity * 3), 3);
    this.frustumCulled = false;
    // Before r186 three.js culls by this sphere, not by `intersectsFrustum`. A draw still culls the instances.
    this.boundingSphere = new Sphere(new Vector3(), Infinity);
  }

  /** Whether the mesh was drawn since the last call. */
  takeWasDrawn(): boolean {
    if (!this.wasDrawn) return false;
    this.wasDrawn = false;
    this.drawnFrames++;
    return true;
  }

  setCulling(culls: boolean): void {
    this.culls = culls;
    this.frustumCulled = culls && this.drawnFrames >= WARM_UP_FRAMES;
  }

  override intersectsFrustum(inWorld: Frustum | FrustumArray): boolean {
    return !('planes' in inWorld) || this.order.intersects(toLocalFrustum(inWorld, this), this.position);
  }

  override onBeforeRender(renderer: object, _scene: object, camera: Camera): void {
    beginHighPrecision(renderer);
    this.beginDraw(camera);
  }

  override onAfterRender(renderer: object): void {
    endHighPrecision(renderer);
    this.endDraw();
  }

  /** WebGPURenderer calls `onBeforeRender` for a shadow map too, but the classic renderer does not. */
  override onBeforeShadow(renderer: object, _object: object, _camera: Camera, shadowCamera: Camera): void {
    if ('isWebGLRenderer' in renderer) this.beginDraw(shadowCamera);
  }

  override onAfterShadow(renderer: object): void {
    if ('isWebGLRenderer' in renderer) this.endDraw();
  }

  /** Ignores rays, because a game's own picking would otherwise test every tuft of grass. */
  override raycast(): void {}

  private beginDraw(camera: Camera): void {
    outerCounts.push(this.count);
    this.wasDrawn = true;
    // An array camera has no one frustum.
    const culls = this.culls && !('isArrayCamera' in camera);
    this.count = culls ? this.order.countFor(localFrustumOf(camera, this), this.position) : this.order.count;
  }

  private endDraw(): void {
    this.count = outerCounts.pop() as number;
  }
}
