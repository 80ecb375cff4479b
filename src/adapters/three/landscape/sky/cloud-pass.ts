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
  type WebGPURenderer,
} from 'three/webgpu';
import type { Vec3Node } from '../frame-uniforms.js';
import { type AnyRenderer, renderInto } from '../renderers.js';
import type { Clouds } from './clouds.js';
import { Dome } from './dome.js';

const size = new Vector2();

export class CloudPass {
  private readonly target = new RenderTarget(1, 1, { type: HalfFloatType, depthBuffer: false });
  /** From a direction to the picture's clip space. The game may still turn its camera after the picture is drawn. */
  private readonly toClip = uniform(new Matrix4()).setGroup(renderGroup);
  private readonly dome: Dome;
  private readonly scene = new Scene();

  constructor(
    private readonly renderer: AnyRenderer,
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

  draw(camera: Camera): void {
    this.renderer.getDrawingBufferSize(size);
    size.multiplyScalar(Math.min(1, Math.sqrt(this.maxPixels / (size.x * size.y)))).ceil();
    this.target.setSize(Math.max(size.x, 1), Math.max(size.y, 1));
    this.dome.layers.mask = camera.layers.mask;
    renderInto(this.renderer, this.target, this.scene, camera);
    this.toClip.value.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
  }

  dispose(): void {
    this.target.dispose();
    this.dome.dispose();
  }
}
