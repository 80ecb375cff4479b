// A full-screen quad that draws a colour for each view direction, for the sky and the clouds.
import {
  cameraProjectionMatrixInverse,
  cameraWorldMatrix,
  Fn,
  float,
  positionGeometry,
  varying,
  vec4,
} from 'three/tsl';
import { Mesh, NoBlending, type Node, NodeMaterial, PlaneGeometry } from 'three/webgpu';
import { dispatchDispose } from '../../versions.js';
import type { Vec3Node } from '../frame-uniforms.js';
import { type AnyRenderer, hasLogarithmicDepth, hasReversedDepth } from '../renderers.js';

/**
 * Paints each direction. It lies on the far plane and is drawn after the ground, so what that hides costs nothing.
 * It is a quad over the screen, as a box round the eye can have a corner at w = 0, which software renderers clip wrongly.
 */
export class Dome extends Mesh<PlaneGeometry, NodeMaterial> {
  constructor(renderer: AnyRenderer, paint: (direction: Vec3Node) => Node<'vec4'>) {
    super(new PlaneGeometry(2, 2), new NodeMaterial());
    const clip = vec4(positionGeometry.xy, hasReversedDepth(renderer) ? 0 : 1, 1);
    const direction = cameraWorldMatrix.mul(vec4(cameraProjectionMatrixInverse.mul(clip).xyz, 0)).xyz;
    Object.assign(this.material, { blending: NoBlending, depthWrite: false, fog: false });
    this.material.vertexNode = clip;
    if (hasLogarithmicDepth(renderer)) this.material.depthNode = float(1);
    this.material.outputNode = Fn(() => paint(varying(direction).normalize().toVar()))();
    this.frustumCulled = false;
    this.renderOrder = 1000;
  }

  /** Ignores rays, as the quad is nowhere in the world. */
  override raycast(): void {}

  override dispose(): void {
    this.geometry.dispose();
    this.material.dispose();
    dispatchDispose(this);
  }
}
