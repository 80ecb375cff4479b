// The Rubble tool: props as bonded voxels, on the renderer's GPU.
import type { Ray, Vec3, World } from 'karst';
import type { Rubble } from 'karst/rubble';
import type { RubbleView } from 'karst/rubble/three';
import { type PerspectiveCamera, Vector3, type WebGPURenderer } from 'three/webgpu';
import type { Player } from '../player/player.js';
import type { Catalog } from '../props/catalog.js';
import { findSite } from '../props/site.js';
import { GRAVITY, upAt } from '../scenery/lands.js';
import { levelFrame } from '../scenery/pose.js';
import type { Scenery } from '../scenery/scenery.js';
import { type Messages, messageOf } from '../ui/messages.js';
import { RubbleTray } from '../ui/rubble-tray.js';
import { REACH, type Target, type Worksite } from '../worksite/worksite.js';

/** In metres. */
const VOXEL_SIZE = 0.25;
/** The bunny at the highest resolution fits. */
const CAPACITY = 2 ** 19;
/** Seconds that blasted rubble lies still before it becomes ground. */
const REST_TIME = 6;

interface Site extends Worksite {
  readonly renderer: WebGPURenderer;
  readonly camera: PerspectiveCamera;
  readonly scenery: Scenery;
  readonly player: Player;
  readonly catalog: Catalog;
  readonly messages: Messages;
  readonly brush: { readonly material: number };
}

interface Running {
  readonly rubble: Rubble;
  readonly View: typeof RubbleView;
  view?: RubbleView;
}

function whyOff({ backend }: WebGPURenderer): string | null {
  if ('isWebGPUBackend' in backend) return null;
  const isChosen = new URLSearchParams(location.search).get('renderer') === 'webgl2';
  return `Rubble needs WebGPU. ${isChosen ? 'Take renderer=webgl2 out of the URL.' : 'This browser has none.'}`;
}

export class Crumbler {
  /** Where the player's gaze met rubble, a frame or two ago. */
  sighted: Target | null = null;
  private readonly reason: string | null;
  private readonly tray: RubbleTray;
  private running?: Running;
  private loading?: Promise<Running>;
  private isSighting = false;
  /** Infinite until a blast, so that a model stands for as long as it is left alone. */
  private secondsToBake = Infinity;
  /** Before that blast. If there are still as many, it broke nothing. */
  private wholeClumps = 0;

  constructor(private readonly site: Site) {
    this.reason = whyOff(site.renderer);
    this.tray = new RubbleTray(this.reason);
  }

  get rubble(): Rubble | undefined {
    return this.running?.rubble;
  }

  /** Stands the selected prop where the player aims. */
  place(): Promise<void> {
    const { site } = this;
    const { world, land, player, messages } = site;
    return this.attempt(async () => {
      const prop = await site.catalog.current();
      if (!prop) return;
      messages.notify(`Bonding ${prop.name}…`, 'busy');
      const placement = prop.placement.withModel(await prop.modelAt(this.tray.resolution), VOXEL_SIZE);
      if (world !== site.world) return;
      const point = findSite(site, player, placement.size, false);
      placement.face(levelFrame(land, point, player.pose.yaw));
      placement.moveTo(point, upAt(land, point));
      const { model, position, rotation } = placement.toShape(false);
      const above = new Vector3().copy(upAt(land, point)).multiplyScalar(placement.sunk + VOXEL_SIZE);
      this.loading ??= this.start(world);
      const { rubble } = await this.loading;
      this.secondsToBake = Infinity;
      const voxels = await rubble.add(model, {
        position: above.add(position),
        rotation,
        material: site.brush.material,
      });
      messages.notify(`Placed ${prop.name}: ${voxels.toLocaleString('en')} bonded voxels`);
    });
  }

  /** Of the tool, which leaves the ground alone. */
  blast(position: Vec3, radius: number): Promise<void> {
    return this.attempt(async () => {
      if (!this.rubble?.counts.voxels) this.site.messages.notify('Place a prop first');
      this.shake(position, radius);
    });
  }

  /** Of any blast. */
  shake(position: Vec3, radius: number): void {
    if (!this.rubble?.counts.voxels) return;
    this.rubble.explode({ position, radius, strength: this.tray.strength });
    if (this.secondsToBake === Infinity) this.wholeClumps = this.rubble.counts.clumps;
    this.secondsToBake = REST_TIME;
  }

  bake(): Promise<void> {
    return this.attempt(async () => {
      const baked = await this.rubble?.bake({ undo: false });
      this.site.messages.notify(baked ? 'The rubble is now ground' : 'No rubble lies still');
    });
  }

  update(seconds: number, gaze: Ray): void {
    const { running } = this;
    const { scenery, renderer, camera } = this.site;
    if (!running) return;
    const { rubble, View } = running;
    try {
      if (running.view?.parent !== scenery.scene) {
        running.view?.dispose();
        running.view = Object.assign(new View(rubble, renderer, scenery.view), {
          castShadow: true,
          receiveShadow: true,
        });
        scenery.scene.add(running.view);
      }
      rubble.step(seconds);
      running.view.update(camera);
    } catch (error) {
      this.close();
      this.site.messages.notify(messageOf(error), 'error');
      return;
    }
    void this.sight(rubble, gaze);
    if (rubble.counts.awake === 0) this.secondsToBake -= seconds;
    if (this.secondsToBake > 0) return;
    this.secondsToBake = Infinity;
    if (rubble.counts.clumps === this.wholeClumps) return;
    void this.attempt(async () => {
      // A dig can call it off.
      if (!(await rubble.bake({ undo: false })) && rubble.counts.voxels > 0) this.secondsToBake = REST_TIME;
    });
  }

  /** Rubble that has not been baked is lost. */
  close(): void {
    this.rubble?.dispose();
    [this.running, this.loading, this.sighted] = [undefined, undefined, null];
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

  private async start(world: World): Promise<Running> {
    const { renderer, land } = this.site;
    const { device } = renderer.backend as unknown as { device: GPUDevice };
    const gravity = land.center ? { center: land.center, acceleration: GRAVITY } : { x: 0, y: -GRAVITY, z: 0 };
    try {
      const [{ createRubble }, { RubbleView: View }] = await Promise.all([
        import('karst/rubble'),
        import('karst/rubble/three'),
      ]);
      const rubble = await createRubble(world, { device, voxelSize: VOXEL_SIZE, capacity: CAPACITY, gravity });
      this.running = { rubble, View };
      return this.running;
    } catch (error) {
      if (world === this.site.world) this.loading = undefined;
      throw error;
    }
  }

  private async attempt(work: () => Promise<void>): Promise<void> {
    const { messages } = this.site;
    if (this.reason) return messages.notify(this.reason, 'warning');
    // Whoever has left the world needs no answer.
    await work().catch((error) => error?.code === 'disposed' || messages.notify(messageOf(error), 'error'));
  }
}
