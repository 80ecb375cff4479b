// The prop that the player is holding. The game exposes it as `game.hand`.
import type { Edit } from 'karst';
import { meshModel } from 'karst/voxelize';
import { Group, Vector3 } from 'three/webgpu';
import type { HistoryEntry } from '../editing/history-entry.js';
import { canFall, type ToolContext } from '../editing/tool-context.js';
import { DoublePress } from '../input/double-press.js';
import type { Player } from '../player/player.js';
import { type Messages, messageOf } from '../ui/messages.js';
import { levelFrame } from '../world/pose.js';
import { upAt } from '../world/presets.js';
import { Cutaway, type CutReadings } from './cutaway.js';
import { dropProp } from './drop.js';
import { centeredGeometry } from './geometry.js';
import { Ghost } from './ghost.js';
import { Layers } from './layers.js';
import type { LoadedProp } from './loaded-prop.js';
import type { Placement } from './placement.js';
import { findPlacementPoint } from './placement-point.js';

/** In metres: a prop is dropped from this far above its ghost, and this share of its length more. Few break. */
const [DROP_HEIGHT, DROP_SHARE] = [4, 1 / 8];
/** In radians a second. */
const TUMBLE = 0.35;

export interface HeldReadings {
  size: number;
  carving: boolean;
  /** Null unless the cutaway is on show. */
  cut: CutReadings | null;
}

/** Holds a prop as a ghost that follows the aim, until it is stamped, carved out, dropped or put away. */
export class PropHolder {
  readonly object = new Group();
  readonly cutaway = new Cutaway();
  /** Tracks the presses that place or drop the prop. */
  readonly doublePress = new DoublePress();
  private readonly ghost: Ghost;
  private held: LoadedProp | null = null;
  private carving = false;
  /** Set while the cutaway is wanted. Aborting it stops the meshing of one that no longer is. */
  private inspection: AbortController | null = null;
  private inspectedVoxelSize = 1;

  constructor(
    private readonly context: ToolContext,
    private readonly player: Player,
    private readonly messages: Messages,
  ) {
    this.ghost = new Ghost(context.world.materials[0].color);
    this.object.add(this.ghost.object, this.cutaway.object);
  }

  /** Undefined while no prop is held. */
  get placement(): Placement | undefined {
    return this.held?.placement;
  }

  get readings(): HeldReadings | null {
    const { held, carving, cutaway } = this;
    return held && { size: held.placement.size, carving, cut: cutaway.readings };
  }

  take(prop: LoadedProp): void {
    if (prop === this.held) return;
    this.putAway();
    this.held = prop;
    const { eye, yaw } = this.player.pose;
    // The yaw snaps to a quarter turn, as flat walls stamp best along the world's axes.
    prop.placement.face(levelFrame(this.context.preset, eye, 90 * Math.round(yaw / 90)));
    this.update();
  }

  putAway(): void {
    this.doublePress.forget();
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
      this.messages.notify(`${held.name} keeps the voxels of its last size. ${messageOf(error)}`, 'warning');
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

  /** Edits the world where the ghost is, and puts the prop away, so that the result can be seen and dug at once. */
  async place(): Promise<void> {
    const { held, carving, messages } = this;
    if (!held) return;
    const [doing, done, verb] = carving ? ['Carving', 'Carved', 'Carve'] : ['Stamping', 'Stamped', 'Stamp'];
    this.putAway();
    messages.notify(`${doing} ${held.name}…`, 'busy');
    try {
      const { world, history } = this.context;
      const shape = held.placement.toShape(carving);
      const work = async (entry: HistoryEntry): Promise<void> => {
        const edit: Edit = carving
          ? { type: 'dig', shape, detach: await canFall(this.context) }
          : { type: 'build', shape };
        entry.record(await world.edit(edit, entry.options));
      };
      await this.doublePress.during(history.perform(`${verb} ${held.name}`, work));
      messages.notify(`${done} ${held.name}`);
    } catch (error) {
      messages.notify(`Could not ${verb.toLowerCase()} ${held.name}. ${messageOf(error)}`, 'error');
    }
  }

  /** Lets the prop fall from above the ghost, as a loose piece. */
  async drop(): Promise<void> {
    const { held, messages } = this;
    if (!held) return;
    if (this.context.server) return messages.notify('On a server, a prop can be placed but not dropped.');
    const { model, position, rotation, scale } = held.placement.toShape(false);
    const up = new Vector3().copy(upAt(this.context.preset, position));
    const angularVelocity = up.clone().cross(this.player.gaze.direction).multiplyScalar(TUMBLE);
    // Undo knows a drop by its position, so a random millimetre sets this one apart from others at the same spot.
    const above = up
      .multiplyScalar(DROP_HEIGHT + DROP_SHARE * held.placement.size + Math.random() / 1000)
      .add(position);
    this.putAway();
    messages.notify(`Dropping ${held.name}…`, 'busy');
    const drop = { position: above, rotation, scale, angularVelocity };
    await this.doublePress.during(dropProp(this.context, messages, held.name, model, drop));
  }

  update(): void {
    const { held, player, carving, cutaway } = this;
    this.object.visible = held !== null;
    if (!held) return;
    const { placement } = held;
    this.ghost.show(held.geometry);
    const point = findPlacementPoint(this.context, player, placement.size, carving);
    placement.moveTo(point, upAt(this.context.preset, point));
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
      this.messages.notify(`Could not show the voxels. ${messageOf(error)}`, 'error');
    }
  }

  private closeCutaway(): void {
    this.inspection?.abort();
    this.inspection = null;
    this.cutaway.clear();
  }
}
