// The depth of everything in a square column along a direction, with the eye in its middle.

import { float, renderGroup, texture, uniform, vec3 } from 'three/tsl';
import {
  DepthTexture,
  GreaterEqualCompare,
  LessEqualCompare,
  type LightShadow,
  LinearFilter,
  Matrix4,
  OrthographicCamera,
  RedFormat,
  RenderTarget,
  Vector3,
} from 'three/webgpu';
import { THREE_REVISION } from '../../versions.js';
import { type FloatNode, forCamera, type Vec3Node } from '../frame-uniforms.js';
import { type AnyRenderer, hasReversedDepth, isClassic } from '../renderers.js';

const ORIGIN = new Vector3();
/** Node shaders count a map's rows from the top, and the classic renderer's from the bottom. */
export const FLIP_ROWS = new Matrix4().makeScale(1, -1, 1).setPosition(0, 1, 0);

const place = new Vector3();
const turn = new Matrix4();

export class ShadowMap {
  readonly camera: OrthographicCamera;
  readonly target: RenderTarget;
  readonly depths: DepthTexture;
  /** In metres. */
  readonly texel: number;
  /** From the scene's space to the map's, where each axis runs from 0 to 1. */
  readonly fromWorld = new Matrix4();
  /** The same from view space. The matrices are joined on the CPU, where they are exact far from the origin. */
  readonly fromView = forCamera(uniform(new Matrix4()).setGroup(renderGroup), (matrix, { matrixWorld }) =>
    matrix.multiplyMatrices(this.fromWorld, matrixWorld),
  );
  private readonly fromCamera: Matrix4;
  private borrower?: LightShadow;

  /** The column reaches `radius` metres to each side of the eye, and `length` toward the light and away from it. */
  constructor(
    renderer: AnyRenderer,
    readonly radius: number,
    length: number,
    private readonly size: number,
  ) {
    const isReversed = hasReversedDepth(renderer);
    this.texel = (2 * radius) / size;
    this.camera = new OrthographicCamera(-radius, radius, radius, -radius, -length, length);
    this.fromCamera = new Matrix4().makeScale(0.5 / radius, -0.5 / radius, (isReversed ? 0.5 : -0.5) / length);
    this.fromCamera.setPosition(0.5, 0.5, 0.5);
    this.depths = new DepthTexture(size, size);
    this.depths.compareFunction = isReversed ? GreaterEqualCompare : LessEqualCompare;
    this.depths.minFilter = this.depths.magFilter = LinearFilter;
    // The classic renderer has no target without colour, and WebGPURenderer has one only from r187.
    const color = isClassic(renderer) || THREE_REVISION < 187 ? { format: RedFormat } : { count: 0 };
    this.target = new RenderTarget(size, size, { ...color, depthTexture: this.depths });
  }

  /** Moves by whole texels, so that edges do not shimmer. The map must be drawn next. */
  aim(eye: Vector3, towardLight: Vector3): void {
    const { camera, texel } = this;
    camera.quaternion.setFromRotationMatrix(turn.lookAt(towardLight, ORIGIN, camera.up));
    place.copy(eye).applyMatrix4(turn.transpose()).divideScalar(texel).round().multiplyScalar(texel);
    camera.position.copy(place.applyMatrix4(turn.transpose()));
    camera.updateMatrixWorld();
    this.fromWorld.multiplyMatrices(this.fromCamera, camera.matrixWorldInverse);
    this.borrower?.matrix.multiplyMatrices(FLIP_ROWS, this.fromWorld);
  }

  /** Makes this the map of a light on the classic renderer, so that stock materials read it. */
  lendTo(shadow: LightShadow): void {
    this.borrower = Object.assign(shadow, { map: this.target, autoUpdate: false, normalBias: 1.5 * this.texel });
    shadow.mapSize.setScalar(this.size);
  }

  /** 1 if nothing lies between a point of the map's space and the light, and otherwise 0. It is filtered. */
  isLit(point: Vec3Node): FloatNode {
    return texture(this.depths, point.xy).compare(point.z) as unknown as FloatNode;
  }

  /** The lit share of a square of `taps` by `taps` texels. */
  lightAt(point: Vec3Node, taps: number): FloatNode {
    let sum: FloatNode = float(0);
    for (let tap = 0; tap < taps * taps; tap++) {
      const [x, y] = [tap % taps, Math.floor(tap / taps)].map((index) => (index - (taps - 1) / 2) / this.size);
      sum = sum.add(this.isLit(point.add(vec3(x, y, 0))));
    }
    return sum.div(taps * taps);
  }

  dispose(): void {
    this.target.dispose();
  }
}
