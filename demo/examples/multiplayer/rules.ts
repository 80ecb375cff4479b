// What a player may do. karst checks that an edit is well-formed; whether it is fair is the game's to say.
import { decodeEdits, type Edit, type Shape, type Vec3, type VoxelModel } from 'karst';

/** In metres, from the player to the centre of the tool. */
const REACH = 60;
const MAX_RADIUS = 8;
const EDITS_PER_SECOND = 10;
const BURST = 20;
const MAX_PROPS = 32;
/** What one request may unpack to: less than the default, as props are small and each is kept. */
const MAX_MEMORY = 4 * 2 ** 20;

export class Refusal extends Error {}

export class Player {
  private allowance = BURST;
  private countedAt = performance.now();

  /** The position is the server's: a client that could name its own would reach anywhere. */
  constructor(readonly position: Vec3) {}

  /** A token bucket. */
  spendTurn(): void {
    const now = performance.now();
    this.allowance = Math.min(BURST, this.allowance + ((now - this.countedAt) / 1000) * EDITS_PER_SECOND);
    this.countedAt = now;
    if (this.allowance < 1) throw new Refusal('Too fast.');
    this.allowance--;
  }
}

/** A sphere that holds the shape, however it is turned. */
function sphereAround(shape: Shape): { center: Vec3; radius: number } {
  if (shape.type === 'sphere') return shape;
  if (shape.type !== 'model') throw new Refusal('Only spheres and props are allowed.');
  const { bounds, voxelSize } = shape.model;
  const corner = (['x', 'y', 'z'] as const).map((axis) => Math.max(-bounds.min[axis], bounds.max[axis]));
  return { center: shape.position, radius: (Math.hypot(...corner) + voxelSize) * (shape.scale ?? 1) };
}

export class Referee {
  private readonly props = new Map<string, VoxelModel>();

  /** The edit that `bytes` ask for. Throws a Refusal or a KarstError if it may not be applied. */
  admit(player: Player, bytes: Uint8Array): Edit {
    // First, as decoding takes time too.
    player.spendTurn();
    const edits = decodeEdits(bytes, this.props, { maxMemory: MAX_MEMORY });
    if (edits.length !== 1) throw new Refusal('Send one edit at a time.');
    const [edit] = edits;
    // Above all no 'restore', which can set any sample anywhere.
    if (edit.type !== 'dig' && edit.type !== 'build') throw new Refusal('Only digging and building are allowed.');

    const { center, radius } = sphereAround(edit.shape);
    const { x, y, z } = player.position;
    if (radius + (edit.blend ?? 0) > MAX_RADIUS) throw new Refusal('Too large.');
    if (Math.hypot(center.x - x, center.y - y, center.z - z) > REACH) throw new Refusal('Too far.');
    if (edit.shape.type !== 'model') return edit;
    return { ...edit, shape: { ...edit.shape, model: this.keep(edit.shape.model) } };
  }

  /** Whether a player has placed it, and may again. */
  isProp({ id }: VoxelModel): boolean {
    return this.props.has(id);
  }

  /** Ids are not cryptographic hashes, so the first model with an id stands for all that have it. */
  private keep(model: VoxelModel): VoxelModel {
    const first = this.props.get(model.id);
    if (first) return first;
    if (this.props.size >= MAX_PROPS) throw new Refusal('Too many different props.');
    this.props.set(model.id, model);
    return model;
  }
}
