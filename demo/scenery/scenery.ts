import type { World } from 'karst';
import type { Destruction } from 'karst/rapier';
import { PieceView, TerrainView } from 'karst/three';
import { Skylight } from 'karst/three/tsl';
import { type Material, type PerspectiveCamera, Scene, type WebGPURenderer } from 'three/webgpu';
import { Dust } from './dust.js';
import { Flora } from './flora.js';
import { createGround } from './ground.js';
import type { Land } from './lands.js';
import { keepOpaque, loadFilm } from './light/film.js';
import { Lights } from './light/lights.js';
import { MOODS } from './light/moods.js';
import { Outlook } from './light/outlook.js';
import { Shadows } from './light/shadows.js';
import { Looks } from './looks.js';
import type { Quality } from './quality.js';
import { Sky } from './sky.js';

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
  readonly dust: Dust;
  /** While pieces move, their shadows are drawn more often. */
  isRestless = false;
  /** The head lamp. */
  isLampOn = false;
  private readonly skylight: Skylight;
  private readonly material: Material;
  private readonly flora: Flora;
  private readonly outlook: Outlook;
  private readonly shadows: Shadows;
  private readonly sky: Sky;
  private readonly lights: Lights;
  private stopDust?: () => void;

  constructor(
    world: World,
    private readonly renderer: WebGPURenderer,
    private readonly camera: PerspectiveCamera,
    { land, quality, distance }: SceneryOptions,
  ) {
    loadFilm(renderer);
    renderer.shadowMap.enabled = true;
    this.skylight = new Skylight(world);
    const material = createGround(world, land, quality, this.skylight);
    this.material = material;
    const detailDistance = Math.min(quality.detailDistance, distance / 3);
    this.view = new TerrainView(world, { material, viewDistance: distance, detailDistance });
    this.flora = new Flora(world, land, quality, distance, this.skylight);
    this.view.add(this.skylight, this.flora);
    this.looks = new Looks(this.view, material);
    this.view.castShadow = this.view.receiveShadow = true;

    const outlook = new Outlook(land, MOODS[land.name]);
    const shadows = new Shadows(renderer, quality.name, distance);
    [this.outlook, this.shadows] = [outlook, shadows];
    this.sky = new Sky({ land, quality: quality.name, distance, outlook, shadows, daylight: this.skylight.node });
    this.lights = new Lights(MOODS[land.name], outlook, shadows.node.mul(this.sky.sunlight));
    this.scene.fogNode = this.sky.fog;
    this.dust = new Dust(world, land, outlook, this.skylight);
    this.scene.add(this.view, this.sky, this.lights, this.dust.object);
    keepOpaque(this.scene);
    this.stream();
  }

  /** True while further calls to `stream` will change the picture. */
  get pending(): boolean {
    return this.view.pending || this.skylight.pending || this.flora.pending;
  }

  /** Draws its pieces from now on, and the dust that they raise. */
  show(destruction: Destruction): void {
    new PieceView(this.view, destruction);
    this.stopDust = destruction.on('impact', (impact) => this.dust.raise(impact));
  }

  /** karst's share of a frame. */
  stream(): void {
    this.view.update(this.camera);
    this.skylight.update(this.camera);
    this.flora.update(this.camera);
  }

  /** `seconds` have passed since the last frame. Infinity shows what a long wait would. */
  draw(seconds: number): void {
    const { renderer, scene, camera, outlook, lights } = this;
    camera.updateMatrixWorld();
    outlook.update(camera.position, seconds);
    lights.update(camera, this.skylight.lightAt(camera.position), this.isLampOn, seconds);
    this.dust.show(camera);
    this.shadows.isHurried = this.isRestless;
    this.shadows.draw(scene, camera, outlook.towardSun.value, [this.flora], seconds === Infinity);
    this.sky.prepare(renderer, camera);
    renderer.toneMappingExposure = lights.exposure;
    renderer.render(scene, camera);
  }

  dispose(): void {
    const { view, skylight, flora, looks, material, shadows, sky, lights } = this;
    for (const part of [view, skylight, flora, looks, material, shadows, sky, lights, this.dust.object]) part.dispose();
    this.stopDust?.();
    // The renderer would keep the scene, and its shaders, for what outlives it, as the brush does.
    this.renderer.lighting.getNode(this.scene).dispose();
  }
}
