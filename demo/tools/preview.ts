import { mix, modelScale, modelViewPosition, normalView, positionViewDirection, smoothstep, uv, vec2 } from 'three/tsl';
import { DoubleSide, Mesh, MeshBasicNodeMaterial, SphereGeometry } from 'three/webgpu';

/** How many lines of longitude and of latitude. */
const LINES = vec2(24, 12);

/** The brush's sphere, of radius 1. From outside it is a bubble. That would tint the whole view from inside, where it is a grid. */
export function createPreview(): Mesh {
  const material = new MeshBasicNodeMaterial({ color: 0xff9a1f, transparent: true, depthWrite: false, fog: false });
  material.side = DoubleSide;
  material.forceSinglePass = true;
  // Clear in the middle and bright at the rim, so that it hides nothing. Amber shows on snow too.
  const bubble = normalView.dot(positionViewDirection).abs().oneMinus().saturate().pow(2).mul(0.8).add(0.1);
  const cells = uv().mul(LINES);
  const pixelsToLine = cells.fract().sub(0.5).abs().div(cells.fwidth());
  const grid = pixelsToLine.x.min(pixelsToLine.y).oneMinus().saturate().mul(0.5);
  // The bubble fills the view before the eye is in it.
  const radiiAway = modelViewPosition.length().div(modelScale.x);
  material.opacityNode = mix(grid, bubble, smoothstep(1.3, 2, radiiAway));
  return new Mesh(new SphereGeometry(1, 48, 24), material);
}
