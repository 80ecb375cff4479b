// The depth of everything in a square column along the sun's rays, with the eye in its middle.
import { float, renderGroup, texture, uniform, vec2 } from 'three/tsl';
import {
  type Camera,
  DepthTexture,
  LessEqualCompare,
  LinearFilter,
  Matrix4,
  OrthographicCamera,
  RenderTarget,
  Vector3,
  WebGPUCoordinateSystem,
  type WebGPURenderer,
} from 'three/webgpu';
import type { FloatNode, Vec3Node } from './frame-uniforms.js';

const ORIGIN = new Vector3();
const place = new Vector3();
const turn = new Matrix4();

export class ShadowMap {
  readonly camera: OrthographicCamera;
  readonly target: RenderTarget;
  /** In metres. */
  readonly texel: number;
  /** From view space to the map's, where each axis runs from 0 to 1. */
  readonly fromView = uniform(new Matrix4()).setGroup(renderGroup);
  private readonly depths: DepthTexture;
  private readonly fromCamera: Matrix4;

  /** The column reaches `radius` metres to each side of the eye, and `length` toward the sun and away from it. */
  constructor(
    renderer: WebGPURenderer,
    readonly radius: number,
    length: number,
    private readonly size: number,
  ) {
    this.texel = (2 * radius) / size;
    this.camera = new OrthographicCamera(-radius, radius, radius, -radius, -length, length);
    this.camera.coordinateSystem = renderer.coordinateSystem;
    this.camera.updateProjectionMatrix();
    this.fromCamera = new Matrix4().makeOrthographic(
      -3 * radius,
      radius,
      -radius,
      3 * radius,
      -length,
      length,
      WebGPUCoordinateSystem,
    );
    this.depths = new DepthTexture(size, size);
    Object.assign(this.depths, { compareFunction: LessEqualCompare, minFilter: LinearFilter, magFilter: LinearFilter });
    this.target = new RenderTarget(size, size, { count: 0, depthTexture: this.depths });
  }

  /** Moves by whole texels, so that edges do not shimmer. The map must be drawn next. */
  aim(eye: Vector3, towardSun: Vector3): void {
    const { camera, texel } = this;
    camera.quaternion.setFromRotationMatrix(turn.lookAt(towardSun, ORIGIN, camera.up));
    place.copy(eye).applyMatrix4(turn.transpose()).divideScalar(texel).round().multiplyScalar(texel);
    camera.position.copy(place.applyMatrix4(turn.transpose()));
    camera.updateMatrixWorld();
  }

  /** Joins the matrices on the CPU, where they are exact far from the origin. */
  showTo(viewer: Camera): void {
    this.fromView.value
      .multiplyMatrices(this.camera.matrixWorldInverse, viewer.matrixWorld)
      .premultiply(this.fromCamera);
  }

  /** The sunlit share of a square of `taps` by `taps` texels. */
  sunlightAt(point: Vec3Node, taps: number): FloatNode {
    let sum: FloatNode = float(0);
    for (let tap = 0; tap < taps * taps; tap++) {
      const [x, y] = [tap % taps, Math.floor(tap / taps)].map((index) => (index - (taps - 1) / 2) / this.size);
      sum = sum.add(texture(this.depths, point.xy.add(vec2(x, y))).compare(point.z) as unknown as FloatNode);
    }
    return sum.div(taps * taps);
  }

  dispose(): void {
    this.target.dispose();
  }
}
