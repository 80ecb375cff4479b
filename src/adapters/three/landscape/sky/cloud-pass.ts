// Marching through clouds is costly and they are soft, so it is done in a small picture of the view.
import { renderGroup, texture, uniform, vec2, vec4 } from 'three/tsl';
import {
  type Camera,
  HalfFloatType,
  Matrix4,
  type Node,
  RenderTarget,
  Scene,
  Vector2,
  Vector3,
  type WebGPURenderer,
} from 'three/webgpu';
import type { FrameUniforms, Vec3Node } from '../frame-uniforms.js';
import { type AnyRenderer, renderInto } from '../renderers.js';
import { BASE, type Clouds, DRIFT } from './clouds.js';
import { Dome } from './dome.js';

/** In radians, about a pixel of the screen: the picture is kept until the clouds would have moved by this much. */
const SLACK = 0.0012;
/** In frames: the picture is kept no longer than this, so that it follows what else changes. */
const LONGEST_PERIOD = 4;
const SPEED = Math.hypot(...DRIFT);

const size = new Vector2();
const eye = new Vector3();
const toClip = new Matrix4();

export class CloudPass {
  private readonly target = new RenderTarget(1, 1, { type: HalfFloatType, depthBuffer: false });
  /** From a direction to the picture's clip space. The game may still turn its camera after the picture is drawn. */
  private readonly toClip = uniform(new Matrix4()).setGroup(renderGroup);
  private readonly dome: Dome;
  private readonly scene = new Scene();
  /** Frames since the picture was drawn, and what it was drawn for. */
  private readonly drawn = { age: Infinity, eye: new Vector3(), sun: new Vector3(), seconds: 0, cloudiness: 0 };

  constructor(
    private readonly renderer: AnyRenderer,
    private readonly uniforms: FrameUniforms,
    readonly clouds: Clouds,
    private readonly maxPixels: number,
  ) {
    this.dome = new Dome(renderer, (direction) => clouds.toward(direction));
    this.scene.add(this.dome);
  }

  /** As `Clouds.toward`, from the picture. Behind its camera the sky is clear. */
  toward(direction: Vec3Node): Node<'vec4'> {
    const clip = this.toClip.mul(vec4(direction, 0)).toVar();
    const place = clip.xy.div(clip.w.max(1e-3)).toVar();
    const isInside = place.x.abs().max(place.y.abs()).lessThan(1.5);
    return isInside.select(texture(this.target.texture, place.mul(vec2(0.5, -0.5)).add(0.5), 0), vec4(0, 0, 0, 1));
  }

  /** Builds the pass's shader in the background. */
  compile(camera: Camera): Promise<unknown> {
    const renderer = this.renderer as WebGPURenderer;
    const screen = renderer.getRenderTarget();
    renderer.setRenderTarget(this.target);
    const built = renderer.compileAsync(this.scene, camera);
    renderer.setRenderTarget(screen);
    return built;
  }

  /** Unless it `isDue`, the picture is left as it is while a new one would look the same. */
  draw(camera: Camera, isDue: boolean): void {
    const { drawn, uniforms, target } = this;
    this.renderer.getDrawingBufferSize(size);
    size.multiplyScalar(Math.min(1, Math.sqrt(this.maxPixels / (size.x * size.y)))).ceil();
    size.set(Math.max(size.x, 1), Math.max(size.y, 1));
    eye.setFromMatrixPosition(camera.matrixWorld);
    toClip.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
    const isResized = size.x !== target.width || size.y !== target.height;
    if (++drawn.age < LONGEST_PERIOD && !isDue && !isResized && this.change() < SLACK) return;
    drawn.age = 0;
    drawn.eye.copy(eye);
    drawn.sun.copy(uniforms.towardSun.value);
    drawn.seconds = uniforms.seconds.value;
    drawn.cloudiness = uniforms.cloudiness.value;
    target.setSize(size.x, size.y);
    this.dome.layers.mask = camera.layers.mask;
    renderInto(this.renderer, this.target, this.scene, camera);
    this.toClip.value.copy(toClip);
  }

  dispose(): void {
    this.target.dispose();
    this.dome.dispose();
  }

  /** Roughly in radians: how far the picture is out of date, for `eye` and `toClip`. */
  private change(): number {
    const { drawn, uniforms } = this;
    const metres = drawn.eye.distanceTo(eye) + SPEED * (uniforms.seconds.value - drawn.seconds);
    const { elements } = this.toClip.value;
    let turn = 0;
    // The last column does not act on a direction.
    for (let i = 0; i < 12; i++) turn = Math.max(turn, Math.abs(elements[i] - toClip.elements[i]));
    const weather =
      drawn.sun.distanceTo(uniforms.towardSun.value) + Math.abs(drawn.cloudiness - uniforms.cloudiness.value);
    return metres / BASE + turn + weather;
  }
}
