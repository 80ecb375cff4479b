// Assembles the scene: terrain, flora, pieces, dust, lights and sky.
import type { World } from 'karst';
import type { Destruction } from 'karst/rapier';
import { PieceView, TerrainView } from 'karst/three';
import { Skylight } from 'karst/three/tsl';
import { type Material, type PerspectiveCamera, Scene, type WebGPURenderer } from 'three/webgpu';
import { DebugMaterials } from './debug-materials.js';
import { Dust } from './dust.js';
import { Flora } from './flora.js';
import { createGroundMaterial } from './ground-material.js';
import { FrameUniforms } from './light/frame-uniforms.js';
import { Lights } from './light/lights.js';
import { Shadows } from './light/shadows.js';
import { SKY_PRESETS } from './light/sky-presets.js';
import { keepOpaque, setUpToneMapping } from './light/tone-mapping.js';
import type { TerrainPreset } from './presets.js';
import type { Quality } from './quality.js';
import { Sky } from './sky.js';

export interface SceneryOptions {
  readonly preset: TerrainPreset;
  readonly quality: Quality;
  /** Metres of terrain in every direction. */
  readonly distance: number;
}

/** Everything that is drawn of one world. It needs no DOM, so the gallery and the benchmarks draw it too. */
export class Scenery {
  readonly scene = new Scene();
  readonly view: TerrainView;
  readonly debugMaterials: DebugMaterials;
  readonly dust: Dust;
  /** While pieces move, their shadows are drawn more often. */
  hasMovingPieces = false;
  /** The head lamp. */
  isLampOn = false;
  private readonly skylight: Skylight;
  private readonly material: Material;
  private readonly flora: Flora;
  private readonly uniforms: FrameUniforms;
  private readonly shadows: Shadows;
  private readonly sky: Sky;
  private readonly lights: Lights;
  private stopDust?: () => void;

  constructor(
    world: World,
    private readonly renderer: WebGPURenderer,
    private readonly camera: PerspectiveCamera,
    { preset, quality, distance }: SceneryOptions,
  ) {
    setUpToneMapping(renderer);
    renderer.shadowMap.enabled = true;
    this.skylight = new Skylight(world);
    const material = createGroundMaterial(world, preset, quality, this.skylight);
    this.material = material;
    const detailDistance = Math.min(quality.detailDistance, distance / 3);
    this.view = new TerrainView(world, { material, viewDistance: distance, detailDistance });
    this.flora = new Flora(world, preset, quality, distance, this.skylight);
    this.view.add(this.skylight, this.flora);
    this.debugMaterials = new DebugMaterials(this.view, material);
    this.view.castShadow = this.view.receiveShadow = true;

    const uniforms = new FrameUniforms(preset, SKY_PRESETS[preset.name]);
    const shadows = new Shadows(renderer, quality.name, distance);
    [this.uniforms, this.shadows] = [uniforms, shadows];
    this.sky = new Sky({ preset, quality: quality.name, distance, uniforms, shadows, daylight: this.skylight.node });
    this.lights = new Lights(SKY_PRESETS[preset.name], uniforms, shadows.node.mul(this.sky.sunlight));
    this.scene.fogNode = this.sky.fog;
    this.dust = new Dust(world, preset, uniforms, this.skylight);
    this.scene.add(this.view, this.sky, this.lights, this.dust.object);
    keepOpaque(this.scene);
    this.stream();
  }

  /** True while further calls to `stream` will change the picture. */
  get pending(): boolean {
    return this.view.pending || this.skylight.pending || this.flora.pending;
  }

  /** Starts drawing a destruction's pieces, and the dust that they raise. */
  show(destruction: Destruction): void {
    new PieceView(this.view, destruction);
    this.stopDust = destruction.on('impact', (impact) => this.dust.raise(impact));
  }

  /** Updates the terrain, skylight and flora for the camera. This is karst's share of a frame. */
  stream(): void {
    this.view.update(this.camera);
    this.skylight.update(this.camera);
    this.flora.update(this.camera);
  }

  /** `seconds` have passed since the last frame. Infinity shows what a long wait would. */
  draw(seconds: number): void {
    const { renderer, scene, camera, uniforms, lights } = this;
    camera.updateMatrixWorld();
    uniforms.update(camera.position, seconds);
    lights.update(camera, this.skylight.lightAt(camera.position), this.isLampOn, seconds);
    this.dust.show(camera);
    this.shadows.redrawsOften = this.hasMovingPieces;
    this.shadows.draw(scene, camera, uniforms.towardSun.value, [this.flora], seconds === Infinity);
    this.sky.prepare(renderer, camera);
    renderer.toneMappingExposure = lights.exposure;
    renderer.render(scene, camera);
  }

  dispose(): void {
    const { view, skylight, flora, debugMaterials, material, shadows, sky, lights } = this;
    for (const part of [view, skylight, flora, debugMaterials, material, shadows, sky, lights, this.dust.object])
      part.dispose();
    this.stopDust?.();
    // The renderer would keep the scene, and its shaders, for what outlives it, as the brush does.
    this.renderer.lighting.getNode(this.scene).dispose();
  }
}
