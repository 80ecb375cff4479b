import type { World } from 'karst';
import { TerrainView } from 'karst/three';
import { createTerrainMaterial } from 'karst/three/tsl';
import { type PerspectiveCamera, Scene, type WebGPURenderer } from 'three/webgpu';
import { Brush, REACH, type Stroke } from './brush.js';
import { backendName } from './graphics.js';
import { Hud, messageOf } from './hud.js';
import { Input } from './input.js';
import { Looks } from './looks.js';
import { EYE_HEIGHT, Player } from './player.js';
import { Catalog } from './props/catalog.js';
import { bindPropControls } from './props/controls.js';
import { Hand } from './props/hand.js';
import { formatPose, type Settings } from './settings.js';
import { addSky } from './sky.js';
import { findSpawn } from './spawn.js';
import { createVoxelizingBackend } from './voxelizing-gpu.js';

/** A longer frame, as after a hidden tab, slows the game down rather than flinging the player. */
const MAX_STEP_SECONDS = 0.1;

const strokeOf = (button: number | undefined): Stroke | undefined =>
  button === 0 ? 'dig' : button === 2 ? 'build' : undefined;

/** Joins the player, the tools and the HUD to a world. */
export class Game {
  readonly scene = new Scene();
  readonly view: TerrainView;
  readonly player: Player;
  readonly brush: Brush;
  readonly hand: Hand;
  private readonly catalog: Catalog;
  private readonly hud: Hud;
  private readonly input: Input;

  constructor(
    readonly world: World,
    readonly renderer: WebGPURenderer,
    readonly camera: PerspectiveCamera,
    settings: Settings,
  ) {
    const hud = new Hud(backendName(renderer));
    const showError = (error: unknown): void => hud.notify(messageOf(error), 'error');
    world.on('progress', (progress) => hud.showProgress(progress));
    world.on('error', showError);
    this.hud = hud;

    this.player = new Player(world, camera, settings.camera ?? findSpawn(world, EYE_HEIGHT));
    // A camera from the URL stays where it was put.
    this.player.flying = settings.camera !== undefined;
    const material = createTerrainMaterial(world);
    this.view = new TerrainView(world, {
      material,
      viewDistance: settings.distance,
      detailDistance: Math.min(96, settings.distance / 3),
    });
    this.view.update(camera);
    this.brush = new Brush(world, showError);
    this.catalog = new Catalog(hud);
    // The CPU voxelizes until the GPU is ready, and for good if it fails.
    createVoxelizingBackend().then((backend) => Object.assign(this.catalog, { backend }), console.warn);
    this.hand = new Hand(world, this.player, hud);
    this.scene.add(this.view, this.brush.preview, this.hand.object);
    addSky(this.scene, settings.distance);
    this.input = this.bindControls(new Looks(this.view, material));
  }

  frame(seconds: number): void {
    const { player, brush, hand, input, renderer, camera } = this;
    const step = Math.min(seconds, MAX_STEP_SECONDS);
    player.update(step, input);
    hand.update();
    brush.update(step, input.locked && !hand.placement ? player.gaze : null, strokeOf(input.heldButton));
    this.view.update(camera);
    renderer.render(this.scene, camera);
    this.hud.update(seconds, {
      triangles: renderer.info.render.triangles,
      position: player.walker.position,
      flying: player.flying,
      brushRadius: brush.radius,
      prop: this.catalog.selectedName,
      held: hand.readings,
    });
  }

  private bindControls(looks: Looks): Input {
    const { player, brush, hand, hud } = this;
    const propKeys = bindPropControls(this.catalog, hand);
    const once = {
      ...propKeys.once,
      Space: () => player.jump(),
      KeyF: () => {
        player.flying = !player.flying;
      },
      KeyG: () => looks.toggleWireframe(),
      KeyL: () => looks.toggleLodColors(),
      KeyH: () => hud.toggle(),
      KeyK: () => hud.toggleControls(),
      KeyP: () => this.putViewInUrl(),
    };
    return new Input(this.renderer.domElement, {
      keys: { ...propKeys, once },
      look: (right, down) => player.look(right, down),
      press: (button) => this.press(strokeOf(button)),
      scroll: (notches) => (hand.placement ? hand : brush).resize(notches),
      lockChange: (locked) => hud.showPlaying(locked),
    });
  }

  private press(stroke: Stroke | undefined): void {
    const { player, brush, hand } = this;
    if (!stroke) return;
    if (hand.placement) {
      // The brush comes back at once, and must not take this press for a held one.
      this.input.forgetButtons();
      hand.place();
      return;
    }
    brush.press(stroke, player.gaze);
    if (!brush.aim(player.gaze)) this.hud.notify(`Aim at ground within ${REACH} m`);
  }

  private putViewInUrl(): void {
    const parameters = new URLSearchParams(location.search);
    parameters.set('seed', String(this.world.seed));
    parameters.set('camera', formatPose(this.player.pose));
    history.replaceState(null, '', `?${parameters.toString().replaceAll('%2C', ',')}`);
    this.hud.notify('The URL now opens at this view. It does not hold your edits.');
  }
}
