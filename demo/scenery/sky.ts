import {
  cameraWorldMatrix,
  color,
  Fn,
  float,
  fog,
  If,
  mix,
  mx_fractal_noise_float_2d,
  normalWorldGeometry,
  positionView,
  smoothstep,
  vec2,
  vec3,
  vec4,
} from 'three/tsl';
import { DirectionalLight, HemisphereLight, type Node, type Scene, Vector3 } from 'three/webgpu';

export const TOWARD_SUN = new Vector3(0.72, 0.5, 0.48).normalize();
/** The air hides 63% of what is this many metres away. */
const HAZE_METRES = 13_000;
/** The last part of the view distance fades into the sky, so that the terrain has no edge. */
const CLEAR_SHARE = 0.8;
/** The sine of an elevation. */
const LOWEST_CLOUD = 0.04;

const sunward = (direction: Node<'vec3'>): Node<'float'> => direction.dot(vec3(TOWARD_SUN)).saturate();

/** The colour of deep air. The sky and the haze share it, so that one meets the other without a line. */
function air(direction: Node<'vec3'>): Node<'vec3'> {
  const height = direction.y.max(0).mul(-3.2).exp().oneMinus();
  const glow = sunward(direction).pow(8).mul(0.3);
  return mix(color(0xa5c2e2), color(0x2f6cc0), height).add(color(0xffe2b8).mul(glow));
}

/** How much of the sky behind it a cloud hides. The noise is costly, so it is skipped where there are no clouds. */
const cloudCover = Fn(([direction]: [Node<'vec3'>]) => {
  const cover = float(0).toVar();
  If(direction.y.greaterThan(LOWEST_CLOUD), () => {
    const overhead = direction.xz.div(direction.y.add(0.12));
    const vapour = mx_fractal_noise_float_2d(overhead.mul(vec2(0.6, 0.85)).add(7.3), 5, 2.3, 0.55);
    cover.assign(smoothstep(0.1, 0.85, vapour).mul(smoothstep(LOWEST_CLOUD, 0.3, direction.y)));
  });
  return cover;
});

function sky(direction: Node<'vec3'>): Node<'vec3'> {
  const clouds = cloudCover(direction);
  const sun = smoothstep(0.9997, 0.9999, sunward(direction)).mul(12).add(sunward(direction).pow(400).mul(0.7));
  return mix(air(direction), color(0xfffdfa).mul(1.5), clouds.mul(0.8)).add(color(0xfff0d8).mul(sun));
}

export function addSky(scene: Scene, viewDistance: number): void {
  const sun = new DirectionalLight(0xffecd0, 3.5);
  sun.position.copy(TOWARD_SUN);
  // Light from the far side of the sky gives shaded cliffs their relief.
  const fill = new DirectionalLight(0xb4c8ec, 0.6);
  fill.position.set(-TOWARD_SUN.z, 0.35, -TOWARD_SUN.x);
  scene.add(sun, fill, new HemisphereLight(0xb4ccf0, 0x8c8672, 1.15));
  scene.backgroundNode = sky(normalWorldGeometry.toVar());

  // From view space: world positions are too coarse far from the origin.
  const distance = positionView.length();
  const direction = cameraWorldMatrix.mul(vec4(positionView, 0)).xyz.normalize();
  const rim = smoothstep(CLEAR_SHARE * viewDistance, viewDistance, distance);
  const clarity = distance.div(-HAZE_METRES).exp().mul(rim.oneMinus());
  scene.fogNode = fog(air(direction), clarity.oneMinus());
}
