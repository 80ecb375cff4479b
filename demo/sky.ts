import {
  cameraWorldMatrix,
  color,
  fog,
  mix,
  mx_fractal_noise_float,
  normalWorldGeometry,
  positionView,
  smoothstep,
  vec3,
  vec4,
} from 'three/tsl';
import { DirectionalLight, HemisphereLight, type Node, type Scene, Vector3 } from 'three/webgpu';

export const TOWARD_SUN = new Vector3(0.72, 0.5, 0.48).normalize();
/** The air hides 63% of what is this many metres away. */
const HAZE_METRES = 11_000;
/** The last part of the view distance fades into the sky, so that the terrain has no edge. */
const CLEAR_SHARE = 0.8;

const sunward = (direction: Node<'vec3'>): Node<'float'> => direction.dot(vec3(TOWARD_SUN)).saturate();

/** The colour of deep air. The sky and the haze share it, so that one meets the other without a line. */
function air(direction: Node<'vec3'>): Node<'vec3'> {
  const height = direction.y.max(0).mul(-3.2).exp().oneMinus();
  const glow = sunward(direction).pow(8).mul(0.3);
  return mix(color(0xa5c2e2), color(0x2f6cc0), height).add(color(0xffe2b8).mul(glow));
}

function sky(direction: Node<'vec3'>): Node<'vec3'> {
  const overhead = direction.xz.div(direction.y.max(0).add(0.12));
  const vapour = mx_fractal_noise_float(vec3(overhead.x.mul(0.55), overhead.y.mul(0.9), 3.3), 5, 2.2, 0.55).toVar();
  const clouds = smoothstep(0.05, 0.75, vapour).mul(smoothstep(0.04, 0.3, direction.y));
  const sun = smoothstep(0.9997, 0.9999, sunward(direction)).mul(12).add(sunward(direction).pow(400).mul(0.7));
  return mix(air(direction), color(0xfafafc), clouds.mul(0.9)).add(color(0xfff0d8).mul(sun));
}

export function addSky(scene: Scene, viewDistance: number): void {
  const sun = new DirectionalLight(0xffecd0, 3.4);
  sun.position.copy(TOWARD_SUN);
  scene.add(sun, new HemisphereLight(0xa9c6f2, 0x6f6a58, 1.25));
  scene.backgroundNode = sky(normalWorldGeometry);

  // From view space: world positions are too coarse far from the origin.
  const distance = positionView.length();
  const direction = cameraWorldMatrix.mul(vec4(positionView, 0)).xyz.normalize();
  const rim = smoothstep(CLEAR_SHARE * viewDistance, viewDistance, distance);
  const clarity = distance.div(-HAZE_METRES).exp().mul(rim.oneMinus());
  scene.fogNode = fog(air(direction), clarity.oneMinus());
}
