// The Rubble tool: props as bonded voxels, on the renderer's GPU.
import type { Ray, Vec3, VoxelModel } from 'karst';
import { createRubble, type Rubble, type RubblePlacement, storedRubble } from 'karst/rubble';
import { RubbleView } from 'karst/rubble/three';
import { type PerspectiveCamera, Vector3, type WebGPURenderer } from 'three/webgpu';
import type { Scenery } from '../drawing/scenery.js';
import type { HistoryEntry } from '../editing/history-entry.js';
import { REACH, type Target, type ToolContext } from '../editing/tool-context.js';
import { DoublePress } from '../input/double-press.js';
import type { Player } from '../player/player.js';
import type { Catalog } from '../props/catalog.js';
import { findPlacementPoint } from '../props/placement-point.js';
import { type Messages, messageOf } from '../ui/messages.js';
import { RubbleTray } from '../ui/rubble-tray.js';
import { levelFrame } from '../world/pose.js';
import { GRAVITY, upAt } from '../world/presets.js';
import { readSavedText, writeSavedText } from '../world/saved-data.js';

/** In metres. */
const VOXEL_SIZE = 0.25;
/** The most rubble voxels at once. The bunny at the highest resolution fits. */
const CAPACITY = 2 ** 19;
/** Seconds that blasted rubble lies still before it becomes ground. */
const REST_TIME = 6;
const BAKED = 'Baked rubble is ground, and stays.';

interface RubbleContext extends ToolContext {
  readonly renderer: WebGPURenderer;
  readonly camera: PerspectiveCamera;
  readonly scenery: Scenery;
  readonly player: Player;
  readonly catalog: Catalog;
  readonly messages: Messages;
  readonly autosave?: { noteChange(): void };
  readonly brush: { readonly material: number };
}

function whyOff({ renderer, server }: RubbleContext): string | null {
  if (server) return 'A server does not share rubble.';
  if ('isWebGPUBackend' in renderer.backend) return null;
  const isChosen = new URLSearchParams(location.search).get('renderer') === 'webgl2';
  return `Rubble needs WebGPU. ${isChosen ? 'Take renderer=webgl2 out of the URL.' : 'This browser has none.'}`;
}

export class RubbleController {
  /** Where the player's gaze met rubble, a frame or two ago. */
  aimedHit: Target | null = null;
  rubble?: Rubble;
  private readonly reason: string | null;
  private readonly tray: RubbleTray;
  private readonly doublePress = new DoublePress();
  private view?: RubbleView;
  private loading?: Promise<Rubble>;
  private isRaycasting = false;
  private wasAwake = false;
  /** Infinite until a blast, so that a model stands for as long as it is left alone. */
  private secondsToBake = Infinity;
  /**
   * The clumps that there were before that blast, plus those added since. If the count is no higher, the blast broke
   * nothing.
   */
  private wholeClumps = 0;
  /** How many bakes have made ground. */
  private bakes = 0;

  constructor(private readonly context: RubbleContext) {
    this.reason = whyOff(context);
    this.tray = new RubbleTray(this.reason);
  }

  /** Brings back the rubble that the world has saved. */
  enter(): void {
    const { world, messages } = this.context;
    if (storedRubble(world).length === 0) return;
    if (this.reason) messages.notify(`This world has rubble, which is kept but not shown. ${this.reason}`, 'warning');
    else void this.attempt(() => this.start());
  }

  /** Stands the selected prop where the player aims. */
  async place(): Promise<void> {
    const { context } = this;
    const { history, preset, player, messages } = context;
    if (this.doublePress.isUnderWay) return;
    const work = async (): Promise<void> => {
      const prop = await context.catalog.current();
      if (!prop || history !== context.history) return;
      messages.notify(`Bonding ${prop.name}…`, 'busy');
      await history.perform(`Place ${prop.name}`, async (entry) => {
        const placement = prop.placement.withModel(await prop.modelAt(this.tray.resolution), VOXEL_SIZE);
        const point = findPlacementPoint(context, player, placement.size, false);
        placement.face(levelFrame(preset, point, player.pose.yaw));
        placement.moveTo(point, upAt(preset, point));
        const { model, position, rotation } = placement.toShape(false);
        const above = new Vector3().copy(upAt(preset, point)).multiplyScalar(placement.sunk + VOXEL_SIZE);
        const where = { position: above.add(position), rotation, material: context.brush.material };
        const voxels = await this.add(entry, model, where);
        messages.notify(`Placed ${prop.name}: ${voxels.toLocaleString('en')} bonded voxels`);
      });
    };
    await this.doublePress.during(this.attempt(work));
  }

  /** The Rubble tool's own blast, which leaves the ground alone. */
  blast(position: Vec3, radius: number): Promise<void> {
    const { history, messages } = this.context;
    return this.attempt(() =>
      history.perform('Blast', (entry) => {
        if (!this.rubble?.counts.voxels) messages.notify('Place a prop first');
        this.applyBlast(entry, position, radius);
      }),
    );
  }

  /** Applies a blast to the rubble, whether it comes from this tool or from a bomb. */
  applyBlast(entry: HistoryEntry, position: Vec3, radius: number): void {
    if (!this.rubble?.counts.voxels) return;
    this.rubble.explode({ position, radius, strength: this.tray.strength });
    entry.irreversibleNotice = 'Any rubble that it broke stays broken.';
    if (this.secondsToBake === Infinity) this.wholeClumps = this.rubble.counts.clumps;
    this.bakeAfter(REST_TIME);
  }

  bake(): Promise<void> {
    const { history, messages } = this.context;
    return this.attempt(() =>
      history.perform('Bake', async (entry) => {
        const isBaked = await this.bakeNow();
        if (isBaked) entry.irreversibleNotice = BAKED;
        messages.notify(isBaked ? 'The rubble is now ground' : 'Too little rubble lies still');
      }),
    );
  }

  update(seconds: number, gaze: Ray): void {
    const { rubble } = this;
    const { scenery, renderer, camera, autosave } = this.context;
    this.doublePress.update(seconds);
    if (!rubble) return;
    try {
      if (this.view?.parent !== scenery.scene) {
        this.view?.dispose();
        this.view = Object.assign(new RubbleView(rubble, renderer, scenery.landscape.view), {
          castShadow: true,
          receiveShadow: true,
        });
        scenery.scene.add(this.view);
      }
      rubble.step(seconds);
      this.view.update(camera);
    } catch (error) {
      this.close();
      this.context.messages.notify(messageOf(error), 'error');
      return;
    }
    void this.updateAimedHit(rubble, gaze);
    const isAwake = rubble.counts.awake > 0;
    // The world keeps rubble as it last lay at rest.
    if (this.wasAwake && !isAwake) autosave?.noteChange();
    this.wasAwake = isAwake;
    if (!isAwake) this.secondsToBake -= seconds;
    if (this.secondsToBake <= 0) void this.attempt(() => this.bakeIfBroken(rubble));
  }

  /** Frees the simulation. The rubble stays saved in the world. */
  close(): void {
    this.rubble?.dispose();
    [this.rubble, this.view, this.loading, this.aimedHit] = [undefined, undefined, undefined, null];
    [this.secondsToBake, this.wasAwake] = [Infinity, false];
  }

  private async add(entry: HistoryEntry, model: VoxelModel, placement: RubblePlacement): Promise<number> {
    const rubble = await this.start();
    let [voxels, bakes] = [0, 0];
    const redo = async (): Promise<boolean> => {
      // A bake takes all that lies still, so one that is due goes first, and spares the new model.
      if (this.secondsToBake < Infinity && rubble.counts.awake === 0) await this.bakeIfBroken(rubble);
      voxels = await rubble.add(model, placement);
      this.wholeClumps++;
      bakes = this.bakes;
      return true;
    };
    const undo = (): boolean => {
      if (bakes !== this.bakes) entry.irreversibleNotice = BAKED;
      else if (rubble.counts.voxels !== voxels)
        entry.irreversibleNotice = 'It cannot be told apart from the other rubble.';
      else rubble.clear();
      return !entry.irreversibleNotice;
    };
    await redo();
    entry.reversal = { undo, redo };
    return voxels;
  }

  /** Schedules a bake, and records that in the world's data, so that a reload does not cancel it. */
  private bakeAfter(seconds: number): void {
    this.secondsToBake = seconds;
    writeSavedText(this.context.world, 'rubble', seconds < Infinity ? `${this.wholeClumps}` : '');
  }

  private async bakeIfBroken(rubble: Rubble): Promise<void> {
    const { world } = this.context;
    const { revision } = world;
    this.bakeAfter(Infinity);
    if (rubble.counts.clumps <= this.wholeClumps) return;
    // An edit or a blast can call it off. With neither, the rubble was too little to make ground.
    const isCalledOff = !(await this.bakeNow()) && world.revision !== revision;
    if (isCalledOff && rubble === this.rubble) this.bakeAfter(REST_TIME);
  }

  private async bakeNow(): Promise<boolean> {
    const result = await this.rubble?.bake({ undo: false });
    if (result) this.bakes++;
    return Boolean(result);
  }

  private async updateAimedHit(rubble: Rubble, gaze: Ray): Promise<void> {
    if (rubble.counts.voxels === 0) this.aimedHit = null;
    if (this.isRaycasting || rubble.counts.voxels === 0) return;
    this.isRaycasting = true;
    const normal = new Vector3().sub(gaze.direction);
    // The next step reports a failure.
    const hit = await rubble.raycast(gaze, { maxDistance: REACH }).catch(() => null);
    this.aimedHit = hit && { ...hit, normal, material: 0, isRubble: true };
    this.isRaycasting = false;
  }

  private start(): Promise<Rubble> {
    this.loading ??= this.create();
    return this.loading;
  }

  private async create(): Promise<Rubble> {
    const { world, renderer, preset } = this.context;
    const { device } = renderer.backend as unknown as { device: GPUDevice };
    const gravity = preset.center ? { center: preset.center, acceleration: GRAVITY } : { x: 0, y: -GRAVITY, z: 0 };
    try {
      const rubble = await createRubble(world, { device, voxelSize: VOXEL_SIZE, capacity: CAPACITY, gravity });
      const due = readSavedText(world, 'rubble');
      if (due) [this.secondsToBake, this.wholeClumps] = [REST_TIME, Number(due) || 0];
      this.rubble = rubble;
      return rubble;
    } catch (error) {
      if (world === this.context.world) this.loading = undefined;
      throw error;
    }
  }

  private async attempt(work: () => Promise<unknown>): Promise<void> {
    const { messages } = this.context;
    if (this.reason) return messages.notify(this.reason, 'warning');
    // An error from a world that the player has left is not shown.
    await work().catch((error) => error?.code === 'disposed' || messages.notify(messageOf(error), 'error'));
  }
}
