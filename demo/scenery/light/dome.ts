import { cameraProjectionMatrix, cameraViewMatrix, Fn, positionGeometry, varying, vec4 } from 'three/tsl';
import { BackSide, BoxGeometry, Mesh, NoBlending, type Node, NodeMaterial } from 'three/webgpu';
import type { Triple } from './outlook.js';

/** Paints each direction. It lies on the far plane and is drawn after the ground, so what that hides costs nothing. */
export class Dome extends Mesh<BoxGeometry, NodeMaterial> {
  constructor(paint: (direction: Triple) => Node<'vec4'>) {
    super(new BoxGeometry(), new NodeMaterial());
    const clip = cameraProjectionMatrix.mul(vec4(cameraViewMatrix.mul(vec4(positionGeometry, 0)).xyz, 1));
    Object.assign(this.material, { side: BackSide, blending: NoBlending, depthWrite: false, fog: false });
    this.material.vertexNode = clip.xyww;
    this.material.fragmentNode = Fn(() => paint(varying(positionGeometry).normalize().toVar()))();
    this.frustumCulled = false;
    this.renderOrder = 1000;
  }

  override dispose(): void {
    this.geometry.dispose();
    this.material.dispose();
    super.dispose();
  }
}
