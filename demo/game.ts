import type { World } from 'karst';
import type { TerrainView } from 'karst/three';
import type { PerspectiveCamera, WebGPURenderer } from 'three/webgpu';
import { Brush } from './brush.js';
import { backendName } from './graphics.js';
import { Hud, messageOf, showFailure } from './hud.js';
import { Input } from './input.js';
import { EYE_HEIGHT, Player } from './player.js';
import { Catalog } from './props/catalog.js';
import { bindPropControls } from './props/controls.js';
import { Hand } from './props/hand.js';
import { Keeper } from './saving/keeper.js';
import { WorldMenu } from './saving/menu.js';
import { type Place, readPlace } from './saving/place.js';
import type { OpenedWorld } from './saving/stores.js';
import { LANDS } from './scenery/lands.js';
import { QUALITIES } from './scenery/quality.js';
import { Scenery } from './scenery/scenery.js';
import { putInUrl, type Settings } from './settings.js';
import { findSpawn } from './spawn.js';
import { type Action, REACH, TOOLS, type Tool } from './tools.js';
import { createVoxelizingBackend } from './voxelizing-gpu.js';

/** A longer frame, as after a hidden tab, slows the game down rather than flinging the player. */
const MAX_STEP_SECONDS = 0.1;

const placeIn = (world: World): Place => readPlace(world) ?? { pose: findSpawn(world, EYE_HEIGHT), flying: false };

/** Joins the player, the tools and the HUD to a world, and to the next one after an import. */
export class Game {
  readonly player: Player;
  readonly brush: Brush;
  readonly hand: Hand;
  keeper: Keeper;
  scenery: Scenery;
  private readonly catalog: Catalog;
  private readonly hud: Hud;
  private readonly input: Input;

  constructor(
    opened: OpenedWorld,
    readonly renderer: WebGPURenderer,
    readonly camera: PerspectiveCamera,
    private readonly settings: Settings,
  ) {
    const { world } = opened;
    const hud = new Hud(backendName(renderer));
    this.hud = hud;
    // A camera from the URL stays where it was put.
    this.player = new Player(world, camera, settings.camera ? { pose: settings.camera, flying: true } : placeIn(world));
    this.keeper = new Keeper(opened, this.player, hud);
    this.brush = new Brush(world, (error) => hud.notify(messageOf(error), 'error'));
    this.catalog = new Catalog(hud);
    // The CPU voxelizes until the GPU is ready, and for good if it fails.
    createVoxelizingBackend().then((backend) => Object.assign(this.catalog, { backend }), console.warn);
    this.hand = new Hand(world, this.player, hud);
    this.scenery = this.show(world);
    this.input = this.bindControls();
  }

  get world(): World {
    return this.keeper.world;
  }

  get view(): TerrainView {
    return this.scenery.view;
  }

  frame(seconds: number): void {
    const { player, brush, hand, input, renderer } = this;
    if (input.isSuspended) return;
    const step = Math.min(seconds, MAX_STEP_SECONDS);
    player.update(step, input);
    hand.update();
    brush.update(step, input.locked && !hand.placement ? player.gaze : null, this.actionOf(input.heldButton));
    this.keeper.update(step);
    this.scenery.stream();
    this.scenery.draw(step);
    this.hud.update(seconds, {
      triangles: renderer.info.render.triangles,
      position: player.walker.position,
      flying: player.flying,
      tool: brush.tool.name,
      brushRadius: brush.radius,
      prop: this.catalog.selectedName,
      held: hand.readings,
    });
  }

  /** The game stands still meanwhile: the next world may need the store of this one, which must close first. */
  async changeWorld(open: () => Promise<OpenedWorld>): Promise<void> {
    this.input.isSuspended = true;
    this.catalog.cancel();
    this.hand.putAway();
    await this.keeper.close();
    try {
      const opened = await open();
      const { world } = opened;
      this.player.enter(world, placeIn(world));
      this.brush.world = this.hand.world = world;
      this.scenery.dispose();
      this.scenery = this.show(world);
      this.keeper = new Keeper(opened, this.player, this.hud);
    } catch (error) {
      showFailure(`${messageOf(error)} Reload the page to go on.`);
      throw error;
    }
    this.input.isSuspended = false;
    await this.keeper.flush();
  }

  private show(world: World): Scenery {
    const options = { land: LANDS.alpine, quality: QUALITIES.default, distance: this.settings.distance };
    const scenery = new Scenery(world, this.renderer, this.camera, options);
    world.on('progress', (progress) => this.hud.showProgress(progress));
    scenery.scene.add(this.brush.preview, this.hand.object);
    return scenery;
  }

  private bindControls(): Input {
    const { player, brush, hand, hud } = this;
    const menu = new WorldMenu(this, hud);
    const propKeys = bindPropControls(this.catalog, hand, (files) => menu.takeSave(files));
    const once = {
      ...propKeys.once,
      ...Object.fromEntries(TOOLS.map((tool, i) => [`Digit${i + 1}`, () => this.choose(tool)])),
      Space: () => player.jump(),
      KeyF: () => {
        player.flying = !player.flying;
      },
      KeyG: () => this.scenery.looks.toggleWireframe(),
      KeyL: () => this.scenery.looks.toggleLodColors(),
      KeyH: () => hud.toggle(),
      KeyK: () => hud.toggleControls(),
      KeyP: () => {
        putInUrl(this.world.seed, player.pose);
        hud.notify('The URL now opens at this view. It does not hold your edits.');
      },
    };
    const undoOrRedo = ({ shiftKey }: KeyboardEvent): Promise<void> => this.travel(shiftKey ? 'redo' : 'undo');
    return new Input(this.renderer.domElement, {
      keys: { once, repeating: { ...propKeys.repeating, KeyZ: undoOrRedo } },
      shortcuts: { z: undoOrRedo, y: () => this.travel('redo') },
      look: (right, down) => player.look(right, down),
      press: (button) => this.press(this.actionOf(button)),
      scroll: (notches) => (hand.placement ? hand : brush).resize(notches),
      lockChange: (locked) => hud.showPlaying(locked),
    });
  }

  private actionOf(button: number | undefined): Action | undefined {
    const { tool } = this.brush;
    return button === 0 ? tool.left : button === 2 ? tool.right : undefined;
  }

  private choose(tool: Tool): void {
    this.input.forgetButtons();
    this.hand.putAway();
    this.brush.tool = tool;
    this.hud.notify(`${tool.name}: ${tool.hint}`);
  }

  private press(action: Action | undefined): void {
    const { player, brush, hand } = this;
    if (!action) return;
    if (hand.placement) {
      // The brush comes back at once, and must not take this press for a held one.
      this.input.forgetButtons();
      hand.place();
      return;
    }
    if (!brush.press(action, player.gaze)) this.hud.notify(`Aim at ground within ${REACH} m`);
  }

  private async travel(direction: 'undo' | 'redo'): Promise<void> {
    // A stroke that went on would dig again at once, and leave nothing to redo.
    this.input.forgetButtons();
    try {
      const done = direction === 'undo' ? 'Undone' : 'Redone';
      this.hud.notify((await this.world[direction]()) ? done : `Nothing to ${direction}`);
    } catch (error) {
      this.hud.notify(`Could not ${direction}. ${messageOf(error)}`, 'error');
    }
  }
}
