// Marching through clouds is costly and they are soft, so it is done in a small picture of the view.
import { screenUV, texture } from 'three/tsl';
import { type Camera, HalfFloatType, RenderTarget, Vector2, type WebGPURenderer } from 'three/webgpu';
import type { Clouds } from './clouds.js';
import { Dome } from './dome.js';

const size = new Vector2();

export class CloudPass {
  private readonly target = new RenderTarget(1, 1, { type: HalfFloatType, depthBuffer: false });
  /** As `Clouds.toward`, for the pixel that is being shaded. */
  readonly node = texture(this.target.texture, screenUV);
  private readonly dome: Dome;

  constructor(
    clouds: Clouds,
    private readonly maxPixels: number,
  ) {
    this.dome = new Dome((direction) => clouds.toward(direction));
  }

  draw(renderer: WebGPURenderer, camera: Camera): void {
    renderer.getDrawingBufferSize(size);
    size.multiplyScalar(Math.min(1, Math.sqrt(this.maxPixels / (size.x * size.y)))).ceil();
    this.target.setSize(size.x, size.y);
    const screen = renderer.getRenderTarget();
    renderer.setRenderTarget(this.target);
    renderer.render(this.dome, camera);
    renderer.setRenderTarget(screen);
  }

  dispose(): void {
    this.target.dispose();
    this.dome.dispose();
  }
}
