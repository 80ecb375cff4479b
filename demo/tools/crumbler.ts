// The Rubble tool: props as bonded voxels, on the renderer's GPU.
import type { Ray, Vec3, VoxelModel } from 'karst';
import { createRubble, type Rubble, type RubblePlacement, storedRubble } from 'karst/rubble';
import { RubbleView } from 'karst/rubble/three';
import { type PerspectiveCamera, Vector3, type WebGPURenderer } from 'three/webgpu';
import type { Player } from '../player/player.js';
import type { Catalog } from '../props/catalog.js';
import { findSite } from '../props/site.js';
import { GRAVITY, upAt } from '../scenery/lands.js';
import { levelFrame } from '../scenery/pose.js';
import type { Scenery } from '../scenery/scenery.js';
import { type Messages, messageOf } from '../ui/messages.js';
import { RubbleTray } from '../ui/rubble-tray.js';
import type { Act } from '../worksite/act.js';
import { DoublePress } from '../worksite/double-press.js';
import { REACH, type Target, type Worksite } from '../worksite/worksite.js';
import { readNote, writeNote } from '../world/notes.js';

/** In metres. */
const VOXEL_SIZE = 0.25;
/** The bunny at the highest resolution fits. */
const CAPACITY = 2 ** 19;
/** Seconds that blasted rubble lies still before it becomes ground. */
const REST_TIME = 6;
const BAKED = 'Baked rubble is ground, and stays.';

interface Site extends Worksite {
  readonly renderer: WebGPURenderer;
  readonly camera: PerspectiveCamera;
  readonly scenery: Scenery;
  readonly player: Player;
  readonly catalog: Catalog;
  readonly messages: Messages;
  readonly keeper: { noteChange(): void };
  readonly brush: { readonly material: number };
}

function whyOff({ backend }: WebGPURenderer): string | null {
  if ('isWebGPUBackend' in backend) return null;
  const isChosen = new URLSearchParams(location.search).get('renderer') === 'webgl2';
  return `Rubble needs WebGPU. ${isChosen ? 'Take renderer=webgl2 out of the URL.' : 'This browser has none.'}`;
}

export class Crumbler {
  /** Where the player's gaze met rubble, a frame or two ago. */
  sighted: Target | null = null;
  rubble?: Rubble;
  private readonly reason: string | null;
  private readonly tray: RubbleTray;
  private readonly doublePress = new DoublePress();
  private view?: RubbleView;
  private loading?: Promise<Rubble>;
  private isSighting = false;
  private wasAwake = false;
  /** Infinite until a blast, so that a model stands for as long as it is left alone. */
  private secondsToBake = Infinity;
  /** Before that blast, and added since. If there are still as many, it broke nothing. */
  private wholeClumps = 0;
  /** How many bakes have made ground. */
  private bakes = 0;

  constructor(private readonly site: Site) {
    this.reason = whyOff(site.renderer);
    this.tray = new RubbleTray(this.reason);
  }

  /** Brings back the rubble that the world has saved. */
  enter(): void {
    const { world, messages } = this.site;
    if (storedRubble(world).length === 0) return;
    if (this.reason) messages.notify(`This world has rubble, which is kept but not shown. ${this.reason}`, 'warning');
    else void this.attempt(() => this.start());
  }

  /** Stands the selected prop where the player aims. */
  async place(): Promise<void> {
    const { site } = this;
    const { history, land, player, messages } = site;
    if (this.doublePress.isUnderWay) return;
    const work = async (): Promise<void> => {
      const prop = await site.catalog.current();
      if (!prop || history !== site.history) return;
      messages.notify(`Bonding ${prop.name}…`, 'busy');
      await history.perform(`Place ${prop.name}`, async (act) => {
        const placement = prop.placement.withModel(await prop.modelAt(this.tray.resolution), VOXEL_SIZE);
        const point = findSite(site, player, placement.size, false);
        placement.face(levelFrame(land, point, player.pose.yaw));
        placement.moveTo(point, upAt(land, point));
        const { model, position, rotation } = placement.toShape(false);
        const above = new Vector3().copy(upAt(land, point)).multiplyScalar(placement.sunk + VOXEL_SIZE);
        const where = { position: above.add(position), rotation, material: site.brush.material };
        const voxels = await this.add(act, model, where);
        messages.notify(`Placed ${prop.name}: ${voxels.toLocaleString('en')} bonded voxels`);
      });
    };
    await this.doublePress.during(this.attempt(work));
  }

  /** Of the tool, which leaves the ground alone. */
  blast(position: Vec3, radius: number): Promise<void> {
    const { history, messages } = this.site;
    return this.attempt(() =>
      history.perform('Blast', (act) => {
        if (!this.rubble?.counts.voxels) messages.notify('Place a prop first');
        this.shake(act, position, radius);
      }),
    );
  }

  /** Of any blast. */
  shake(act: Act, position: Vec3, radius: number): void {
    if (!this.rubble?.counts.voxels) return;
    this.rubble.explode({ position, radius, strength: this.tray.strength });
    act.lasting = 'Any rubble that it broke stays broken.';
    if (this.secondsToBake === Infinity) this.wholeClumps = this.rubble.counts.clumps;
    this.bakeAfter(REST_TIME);
  }

  bake(): Promise<void> {
    const { history, messages } = this.site;
    return this.attempt(() =>
      history.perform('Bake', async (act) => {
        const isBaked = await this.bakeNow();
        if (isBaked) act.lasting = BAKED;
        messages.notify(isBaked ? 'The rubble is now ground' : 'Too little rubble lies still');
      }),
    );
  }

  update(seconds: number, gaze: Ray): void {
    const { rubble } = this;
    const { scenery, renderer, camera, keeper } = this.site;
    this.doublePress.update(seconds);
    if (!rubble) return;
    try {
      if (this.view?.parent !== scenery.scene) {
        this.view?.dispose();
        this.view = Object.assign(new RubbleView(rubble, renderer, scenery.view), {
          castShadow: true,
          receiveShadow: true,
        });
        scenery.scene.add(this.view);
      }
      rubble.step(seconds);
      this.view.update(camera);
    } catch (error) {
      this.close();
      this.site.messages.notify(messageOf(error), 'error');
      return;
    }
    void this.sight(rubble, gaze);
    const isAwake = rubble.counts.awake > 0;
    // The world keeps rubble as it last lay at rest.
    if (this.wasAwake && !isAwake) keeper.noteChange();
    this.wasAwake = isAwake;
    if (!isAwake) this.secondsToBake -= seconds;
    if (this.secondsToBake <= 0) void this.attempt(() => this.bakeIfBroken(rubble));
  }

  /** The world keeps the rubble. */
  close(): void {
    this.rubble?.dispose();
    [this.rubble, this.view, this.loading, this.sighted] = [undefined, undefined, undefined, null];
    [this.secondsToBake, this.wasAwake] = [Infinity, false];
  }

  private async add(act: Act, model: VoxelModel, placement: RubblePlacement): Promise<number> {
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
      if (bakes !== this.bakes) act.lasting = BAKED;
      else if (rubble.counts.voxels !== voxels) act.lasting = 'It cannot be told apart from the other rubble.';
      else rubble.clear();
      return !act.lasting;
    };
    await redo();
    act.reversal = { undo, redo };
    return voxels;
  }

  /** The world notes that a bake is due, so that a reload does not call it off. */
  private bakeAfter(seconds: number): void {
    this.secondsToBake = seconds;
    writeNote(this.site.world, 'rubble', seconds < Infinity ? `${this.wholeClumps}` : '');
  }

  private async bakeIfBroken(rubble: Rubble): Promise<void> {
    const { world } = this.site;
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

  private async sight(rubble: Rubble, gaze: Ray): Promise<void> {
    if (rubble.counts.voxels === 0) this.sighted = null;
    if (this.isSighting || rubble.counts.voxels === 0) return;
    this.isSighting = true;
    const normal = new Vector3().sub(gaze.direction);
    // The next step reports a failure.
    const hit = await rubble.raycast(gaze, { maxDistance: REACH }).catch(() => null);
    this.sighted = hit && { ...hit, normal, material: 0, isRubble: true };
    this.isSighting = false;
  }

  private start(): Promise<Rubble> {
    this.loading ??= this.create();
    return this.loading;
  }

  private async create(): Promise<Rubble> {
    const { world, renderer, land } = this.site;
    const { device } = renderer.backend as unknown as { device: GPUDevice };
    const gravity = land.center ? { center: land.center, acceleration: GRAVITY } : { x: 0, y: -GRAVITY, z: 0 };
    try {
      const rubble = await createRubble(world, { device, voxelSize: VOXEL_SIZE, capacity: CAPACITY, gravity });
      const due = readNote(world, 'rubble');
      if (due) [this.secondsToBake, this.wholeClumps] = [REST_TIME, Number(due) || 0];
      this.rubble = rubble;
      return rubble;
    } catch (error) {
      if (world === this.site.world) this.loading = undefined;
      throw error;
    }
  }

  private async attempt(work: () => Promise<unknown>): Promise<void> {
    const { messages } = this.site;
    if (this.reason) return messages.notify(this.reason, 'warning');
    // Whoever has left the world needs no answer.
    await work().catch((error) => error?.code === 'disposed' || messages.notify(messageOf(error), 'error'));
  }
}
