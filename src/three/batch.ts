import { BatchedMesh, type Material, Matrix4, type Object3D, type Scene, type Vector3 } from 'three';
import { beginHighPrecision, endHighPrecision } from './precision.js';

/** An entry of the list that a BatchedMesh gives to `customSort`, and then draws. `index` is the instance's id. */
export interface Draw {
  start: number;
  count: number;
  readonly z: number;
  readonly index: number;
}

export const nearestFirst = (a: Draw, b: Draw): number => a.z - b.z;

const translation = new Matrix4();

/** A draw object of the view. Its `position` is the anchor: a point near the camera, from which chunks are placed. */
export class Batch extends BatchedMesh {
  private scene: Scene | null = null;

  constructor(instances: number, vertices: number, indices: number, material: Material) {
    super(instances, vertices, indices, material);
    this.frustumCulled = false;
  }

  /** Takes the settings that three does not inherit. */
  follow({ receiveShadow, layers }: Object3D, material: Material, renderOrder: number): void {
    this.material = material;
    this.receiveShadow = receiveShadow;
    this.layers.mask = layers.mask;
    this.renderOrder = renderOrder;
  }

  override onBeforeRender(...args: Parameters<BatchedMesh['onBeforeRender']>): void {
    const [renderer, scene, , , material] = args;
    this.scene = scene;
    beginHighPrecision(renderer);
    // The classic renderer binds a node material's textures only when the program or material changes, so it would
    // place this batch's chunks by the last one's matrices.
    if ('isWebGLRenderer' in renderer && 'isNodeMaterial' in material) renderer.state.useProgram(null as never);
    super.onBeforeRender(...args);
  }

  override onBeforeShadow(...args: Parameters<BatchedMesh['onBeforeShadow']>): void {
    this.scene = null;
    super.onBeforeShadow(...args);
  }

  override onAfterRender(renderer: object): void {
    endHighPrecision(renderer);
  }

  /** False in a shadow pass, and in any other that draws the whole scene with one material. */
  protected get isInColorPass(): boolean {
    return this.scene !== null && !this.scene.overrideMaterial;
  }

  protected moveTo(anchor: Vector3): void {
    this.position.copy(anchor);
    this.updateWorldMatrix(false, false);
  }

  protected place(instanceId: number, { x, y, z }: Vector3): void {
    const anchor = this.position;
    this.setMatrixAt(instanceId, translation.makeTranslation(x - anchor.x, y - anchor.y, z - anchor.z));
  }
}
