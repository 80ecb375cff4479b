import type { World } from 'karst';
import { TerrainView } from 'karst/three';
import { Skylight } from 'karst/three/tsl';
import { ACESFilmicToneMapping, type Material, type PerspectiveCamera, Scene, type WebGPURenderer } from 'three/webgpu';
import { createGround } from './ground.js';
import type { Land } from './lands.js';
import { Looks } from './looks.js';
import type { Quality } from './quality.js';
import { addSky } from './sky.js';

export interface SceneryOptions {
  readonly land: Land;
  readonly quality: Quality;
  /** Metres of terrain in every direction. */
  readonly distance: number;
}

/** All that is drawn of one world, and goes with it. It needs no DOM, so the gallery and a benchmark draw it too. */
export class Scenery {
  readonly scene = new Scene();
  readonly view: TerrainView;
  readonly looks: Looks;
  /** The head lamp. */
  isLampOn = false;
  private readonly skylight: Skylight;
  private readonly material: Material;

  constructor(
    world: World,
    private readonly renderer: WebGPURenderer,
    private readonly camera: PerspectiveCamera,
    { land, quality, distance }: SceneryOptions,
  ) {
    renderer.toneMapping = ACESFilmicToneMapping;
    this.skylight = new Skylight(world);
    const material = createGround(world, land, quality, this.skylight);
    this.material = material;
    const detailDistance = Math.min(quality.detailDistance, distance / 3);
    this.view = new TerrainView(world, { material, viewDistance: distance, detailDistance }).add(this.skylight);
    this.looks = new Looks(this.view, material);
    this.scene.add(this.view);
    addSky(this.scene, distance);
    this.stream();
  }

  /** True while further calls to `stream` will change the picture. */
  get pending(): boolean {
    return this.view.pending || this.skylight.pending;
  }

  /** karst's share of a frame. */
  stream(): void {
    this.view.update(this.camera);
    this.skylight.update(this.camera);
  }

  /** `seconds` have passed since the last frame. Infinity shows what a long wait would. */
  draw(_seconds: number): void {
    this.renderer.render(this.scene, this.camera);
  }

  dispose(): void {
    for (const part of [this.view, this.skylight, this.looks, this.material]) part.dispose();
  }
}
