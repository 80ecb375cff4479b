// The scene of one world: its landscape, seen through one camera.
import type { World } from 'karst';
import { Landscape, type LandscapeOptions } from 'karst/landscape';
import { type PerspectiveCamera, Scene, type WebGPURenderer } from 'three/webgpu';
import type { Settings } from '../world/settings.js';
import { DebugMaterials } from './debug-materials.js';

export const sceneryOptions = ({ quality, distance }: Settings): LandscapeOptions => ({
  quality,
  viewDistance: distance,
  progressive: true,
});

/** It needs no DOM, so the gallery and the benchmarks draw it too. */
export class Scenery {
  readonly scene = new Scene();
  readonly landscape: Landscape;
  readonly debugMaterials: DebugMaterials;

  constructor(
    world: World,
    private readonly renderer: WebGPURenderer,
    private readonly camera: PerspectiveCamera,
    options: LandscapeOptions,
  ) {
    this.landscape = new Landscape(world, renderer, options);
    this.debugMaterials = new DebugMaterials(this.landscape.view);
    this.scene.add(this.landscape);
    this.stream();
  }

  /** True while further calls to `stream` will change the picture. */
  get pending(): boolean {
    return this.landscape.pending;
  }

  /** Loads what lies around the camera. This is karst's share of a frame. */
  stream(): void {
    const { camera, landscape } = this;
    camera.far = landscape.viewDistance;
    camera.updateProjectionMatrix();
    landscape.stream(camera);
  }

  /** `seconds` have passed since the last frame. Infinity shows what a long wait would. */
  draw(seconds: number): void {
    this.landscape.update(this.camera, seconds);
    this.renderer.render(this.scene, this.camera);
  }

  dispose(): void {
    this.landscape.dispose();
    this.debugMaterials.dispose();
  }
}
