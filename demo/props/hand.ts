import type { World } from 'karst';
import { meshModel } from 'karst/voxelize';
import { Group, Vector3 } from 'three/webgpu';
import { type HeldReadings, type Hud, messageOf } from '../hud.js';
import type { Player } from '../player.js';
import { Cutaway } from './cutaway.js';
import { centeredGeometry } from './geometry.js';
import { Ghost } from './ghost.js';
import { Layers } from './layers.js';
import type { Placement } from './placement.js';
import type { ReadyProp } from './ready-prop.js';
import { findSite } from './site.js';

/** Holds a prop as a ghost that follows the aim, until it is stamped, carved out or put away. */
export class Hand {
  readonly object = new Group();
  readonly cutaway = new Cutaway();
  private readonly ghost: Ghost;
  private held: ReadyProp | null = null;
  private carving = false;
  /** Set while the cutaway is wanted. Aborting it stops the meshing of one that no longer is. */
  private inspection: AbortController | null = null;
  private inspectedVoxelSize = 1;

  constructor(
    public world: World,
    private readonly player: Player,
    private readonly hud: Hud,
  ) {
    this.ghost = new Ghost(world.materials[0].color);
    this.object.add(this.ghost.object, this.cutaway.object);
  }

  /** Undefined while the hand is empty. */
  get placement(): Placement | undefined {
    return this.held?.placement;
  }

  get readings(): HeldReadings | null {
    const { held, carving, cutaway } = this;
    return held && { size: held.placement.size, carving, cut: cutaway.readings };
  }

  take(prop: ReadyProp): void {
    if (prop === this.held) return;
    this.putAway();
    this.held = prop;
    prop.placement.face(this.player.pose.yaw);
    this.update();
  }

  putAway(): void {
    this.held = null;
    this.carving = false;
    this.closeCutaway();
  }

  async resize(notches: number): Promise<void> {
    const { held } = this;
    if (!held) return;
    const { model } = held.placement;
    held.placement.resize(notches);
    try {
      await held.refit();
    } catch (error) {
      this.hud.notify(`${held.name} keeps the voxels of its last size. ${messageOf(error)}`, 'warning');
    }
    if (held === this.held && held.placement.model !== model && this.inspection) await this.inspect(held.placement);
  }

  toggleCarving(): void {
    this.carving = !this.carving;
    this.update();
  }

  async toggleCutaway(): Promise<void> {
    if (this.placement && !this.inspection) await this.inspect(this.placement);
    else this.closeCutaway();
  }

  /** Edits the world where the ghost is. The hand is then empty, so that the result can be seen and dug at once. */
  async place(): Promise<void> {
    const { held, carving, hud } = this;
    if (!held) return;
    const [doing, done, verb] = carving ? ['Carving', 'Carved', 'carve'] : ['Stamping', 'Stamped', 'stamp'];
    this.putAway();
    hud.notify(`${doing} ${held.name}…`, 'busy');
    try {
      await this.world.edit({ type: carving ? 'dig' : 'build', shape: held.placement.toShape(carving) });
      hud.notify(`${done} ${held.name}`);
    } catch (error) {
      hud.notify(`Could not ${verb} ${held.name}. ${messageOf(error)}`, 'error');
    }
  }

  update(): void {
    const { held, player, carving, cutaway } = this;
    this.object.visible = held !== null;
    if (!held) return;
    const { placement } = held;
    this.ghost.show(held.geometry);
    placement.moveTo(findSite(this.world, player, placement.size, carving));
    placement.applyTo(this.object, carving);
    // Until a finer or coarser model has its own cutaway, the last one must keep its size.
    cutaway.object.scale.setScalar(this.inspectedVoxelSize / placement.model.voxelSize);
    cutaway.update(new Vector3().copy(player.pose.eye));
    cutaway.object.visible = cutaway.readings !== null;
    this.ghost.object.visible = !cutaway.object.visible;
  }

  private async inspect({ model }: Placement): Promise<void> {
    this.inspection?.abort();
    this.inspection = new AbortController();
    const { signal } = this.inspection;
    try {
      const cubes = await meshModel(model, { style: 'blocky', signal });
      if (signal.aborted) return;
      this.cutaway.show(new Layers(centeredGeometry(cubes, model)));
      this.inspectedVoxelSize = model.voxelSize;
      this.update();
    } catch (error) {
      if (signal.aborted) return;
      this.closeCutaway();
      this.hud.notify(`Could not show the voxels. ${messageOf(error)}`, 'error');
    }
  }

  private closeCutaway(): void {
    this.inspection?.abort();
    this.inspection = null;
    this.cutaway.clear();
  }
}
