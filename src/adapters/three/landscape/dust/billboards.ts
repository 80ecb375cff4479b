// Draws round puffs of dust and fire, as cards that face the eye.
import { ImprovedNoise } from 'three/addons/math/ImprovedNoise.js';
import {
  attribute,
  cameraProjectionMatrix,
  cameraViewMatrix,
  mix,
  positionGeometry,
  rotate,
  smoothstep,
  texture,
  varying,
  vec3,
  vec4,
} from 'three/tsl';
import {
  type Camera,
  type Color,
  DataTexture,
  InstancedBufferAttribute,
  InstancedBufferGeometry,
  LinearFilter,
  MathUtils,
  Matrix4,
  Mesh,
  NodeMaterial,
  PlaneGeometry,
  type Vector3,
} from 'three/webgpu';
import { dispatchDispose } from '../../versions.js';
import type { FrameUniforms } from '../frame-uniforms.js';

export interface Billboard {
  position: Vector3;
  /** The same in view space, which `show` works out. */
  readonly inView: Vector3;
  radius: number;
  color: Color;
  opacity: number;
  /** From 0 for cold dust to 1 for white fire. */
  heat: number;
  /** In radians. */
  angle: number;
}

export const MAX_BILLBOARDS = 700;
const SIDE = 64;
const ATTRIBUTES = ['place', 'tint', 'state'];

const toView = new Matrix4();

const farthestFirst = (a: Billboard, b: Billboard): number => a.inView.z - b.inView.z;

/** A billowy ball: its slope in red and green, and its thickness in blue. */
function createBillow(): DataTexture {
  const noise = new ImprovedNoise();
  const thickness = (x: number, y: number): number => {
    const lumps = [2.1, 4.7, 9.3].reduce((sum, n) => sum + Math.abs(noise.noise(n * x, n * y, n)) / n, 0);
    return Math.max(1 - x * x - y * y, 0) * (0.5 + 1.5 * lumps);
  };
  const data = new Uint8ClampedArray(4 * SIDE * SIDE);
  for (let i = 0; i < SIDE * SIDE; i++) {
    const [x, y] = [i % SIDE, Math.floor(i / SIDE)].map((texel) => (2 * texel) / (SIDE - 1) - 1);
    const slopes = [thickness(x - 0.06, y) - thickness(x + 0.06, y), thickness(x, y - 0.06) - thickness(x, y + 0.06)];
    data.set([...slopes.map((slope) => 128 + 450 * slope), 255 * thickness(x, y), 255], 4 * i);
  }
  const filters = { minFilter: LinearFilter, magFilter: LinearFilter, needsUpdate: true };
  return Object.assign(new DataTexture(new Uint8Array(data.buffer), SIDE, SIDE), filters);
}

function createMaterial(billow: DataTexture, { towardSun, colors }: FrameUniforms): NodeMaterial {
  const [place, tint, state] = ATTRIBUTES.map((name) => attribute<'vec4'>(name, 'vec4'));
  const [heat, angle] = [state.x, state.y];
  const corner = rotate(positionGeometry.xy, angle).mul(place.w);
  const texel = texture(billow, varying(positionGeometry.xy).mul(0.5).add(0.5));
  const normal = vec3(
    rotate(texel.xy.mul(2).sub(1).add(varying(positionGeometry.xy).mul(0.6)), angle),
    0.6,
  ).normalize();
  const sunlit = normal
    .dot(cameraViewMatrix.mul(vec4(towardSun, 0)).xyz)
    .mul(0.5)
    .add(0.4)
    .max(0.08);
  const lit = tint.rgb.mul(colors.sunlight.mul(sunlit).add(colors.skylight)).div(Math.PI);
  const glow = heat.mul(texel.z.mul(0.9).add(0.35));
  const fire = vec3(glow.pow(1.5).mul(7), glow.pow(2.6).mul(3.6), glow.pow(5).mul(1.6));

  const material = new NodeMaterial();
  material.vertexNode = cameraProjectionMatrix.mul(vec4(place.xy.add(corner), place.z, 1));
  material.outputNode = vec4(mix(lit, fire, smoothstep(0, 0.45, glow)), smoothstep(0.03, 0.7, texel.z).mul(tint.a));
  return Object.assign(material, { transparent: true, depthWrite: false, fog: false });
}

export class Billboards extends Mesh<InstancedBufferGeometry, NodeMaterial> {
  private readonly billow: DataTexture;
  private readonly seen: Billboard[] = [];

  constructor(uniforms: FrameUniforms) {
    const [billow, card, geometry] = [createBillow(), new PlaneGeometry(2, 2), new InstancedBufferGeometry()];
    geometry.setIndex(card.index).setAttribute('position', card.attributes.position);
    for (const name of ATTRIBUTES) {
      geometry.setAttribute(name, new InstancedBufferAttribute(new Float32Array(4 * MAX_BILLBOARDS), 4));
    }
    super(geometry, createMaterial(billow, uniforms));
    this.billow = billow;
    this.frustumCulled = this.visible = false;
  }

  /** Ignores rays, as the cards are placed in the shader. */
  override raycast(): void {}

  /** Uploads the billboards from far to near, in view space, which is exact far from the origin. */
  show(billboards: readonly Billboard[], camera: Camera): void {
    const { seen } = this;
    toView.multiplyMatrices(camera.matrixWorldInverse, this.matrixWorld);
    let count = 0;
    for (const billboard of billboards) {
      billboard.inView.copy(billboard.position).applyMatrix4(toView);
      if (-billboard.inView.z > 1.2 * billboard.radius) seen[count++] = billboard;
    }
    seen.length = count;
    this.visible = count > 0;
    if (!this.visible) return;
    seen.sort(farthestFirst);
    const { place, tint, state } = this.geometry.attributes;
    for (let i = 0; i < count; i++) {
      const { inView: at, radius, color, opacity, heat, angle } = seen[i];
      // A card stands at the front of its ball, so that the ground inside the ball does not cut it in a line.
      const nearer = 1 + (0.9 * radius) / at.z;
      place.setXYZW(i, at.x * nearer, at.y * nearer, at.z * nearer, radius * nearer);
      tint.setXYZW(i, color.r, color.g, color.b, opacity * MathUtils.smoothstep(-at.z, 1.2 * radius, 3.5 * radius));
      state.setXY(i, heat, angle);
    }
    place.needsUpdate = tint.needsUpdate = state.needsUpdate = true;
    this.geometry.instanceCount = count;
  }

  override dispose(): void {
    for (const part of [this.geometry, this.material, this.billow]) part.dispose();
    dispatchDispose(this);
  }
}
