// A piece that is in the simulation: its shape, its rigid body, its saved state, and the object that the game sees.

import { halfSizeOf, middleOf } from '../../base/maths/box.js';
import { angleBetween, type Pose, rotate, toWorld } from '../../base/maths/rotation.js';
import { distanceBetween, length, subtract, type Vec3 } from '../../base/maths/vector.js';
import type { ExtensionHost } from '../../world/extension.js';
import type { ContactMaterial } from '../colliders/contact-material.js';
import type { FrameReader } from '../loading.js';
import { isInWorld, MAX_SPEED } from './check.js';
import type { PieceShape } from './geometry/piece-data.js';
import type { Motion } from './motion.js';
import { type BodyState, isBeyondRange, type PiecePhysics, type RigidBody } from './physics.js';
import type { SavedPiece } from './saved-pieces.js';
import type { Piece } from './types.js';

/** The world and the physics that the pieces of one destruction are in. */
export interface Environment {
  readonly host: ExtensionHost;
  readonly reader: FrameReader;
  readonly voxelSize: number;
  readonly physics: PiecePhysics;
}

/** In voxels: a replica is neither told of a smaller move, nor woken for one. */
const TOLERANCE = 0.02;

export class PieceBody {
  readonly piece: Piece<unknown>;
  readonly rigid: RigidBody;
  /** In metres: all of the piece is this near to its centre of mass. */
  readonly radius: number;
  /** Null while the piece lives. Afterwards, the pieces that took its place, which may be none. */
  fragments: readonly PieceBody[] | null = null;
  /** Resolves when the cuts that have been asked for so far are over. */
  cutQueue: Promise<unknown> = Promise.resolve();
  pendingCuts = 0;
  /** The seconds for which the piece has lain still. */
  stillFor = 0;
  /** Whether the piece is held in place: to be merged, or on a replica while the server's lies still. */
  isFrozen = false;
  /** Whether the piece is held in place until the physics origin comes near enough for it to move. */
  isOutOfRange: boolean;
  /** Whether the body has left the world, or has an impossible speed. */
  isInvalid = false;
  /** `LivePieces.changes` once the piece had been added. */
  addedAt = 0;

  constructor(
    readonly env: Environment,
    material: ContactMaterial,
    id: number,
    readonly entry: SavedPiece,
    readonly shape: PieceShape,
  ) {
    const state = this.stateOf(entry.motion);
    this.rigid = env.physics.createBody(shape, state, material);
    this.isOutOfRange = isBeyondRange(env.physics, state.center);
    if (this.isOutOfRange) this.rigid.setFixed(true);
    this.radius = length(subtract(middleOf(shape.bounds), shape.center)) + length(halfSizeOf(shape.bounds));

    const body = this;
    const { model, volume, mass, mesh } = shape;
    this.piece = {
      ...{ id, model, scale: shape.scale, volume, mass, mesh, body: this.rigid.native },
      ...{ home: { ...entry.home }, revision: entry.revision, volumes: { ...shape.volumes } },
      get position() {
        return { ...body.read().position };
      },
      get rotation() {
        return { ...body.read().rotation };
      },
    };
  }

  /** The centre of mass, in the world. */
  get center(): Vec3 {
    return toWorld(this.read(), this.shape.center);
  }

  /** The piece's present motion, or the last that is known. Reading also brings its saved entry up to date. */
  read(): Motion {
    const { entry } = this;
    if (!this.isSimulated) return entry.motion;
    const { center, rotation, velocity, spin } = this.rigid.getState();
    // A value that would stop a save from opening, NaN included, must not get into one.
    this.isInvalid = !(
      isInWorld(center, this.env.voxelSize) && length(velocity) + length(spin) + rotation.w < MAX_SPEED
    );
    if (!this.isInvalid) {
      entry.motion = { position: subtract(center, rotate(rotation, this.shape.center)), rotation, velocity, spin };
    }
    return entry.motion;
  }

  /** Whether two poses of the piece cannot be told apart. */
  isSamePlace(a: Pose, b: Pose): boolean {
    const { center } = this.shape;
    const turned = this.radius * angleBetween(a.rotation, b.rotation);
    return distanceBetween(toWorld(a, center), toWorld(b, center)) + turned <= TOLERANCE * this.env.voxelSize;
  }

  move(motion: Motion): void {
    this.entry.motion = motion;
    this.rigid.setState(this.stateOf(motion));
  }

  freeze(): void {
    this.read();
    this.isFrozen = true;
    this.rigid.setFixed(true);
  }

  unfreeze(): void {
    if (!this.isFrozen) return;
    this.isFrozen = false;
    this.release();
  }

  setOutOfRange(isOutOfRange: boolean): void {
    if (isOutOfRange === this.isOutOfRange || !this.rigid.exists) return;
    this.read();
    this.isOutOfRange = isOutOfRange;
    if (isOutOfRange) this.rigid.setFixed(true);
    else this.release();
  }

  /** Takes the piece out of the simulation. */
  end(fragments: readonly PieceBody[]): void {
    this.read();
    this.fragments = fragments;
    this.rigid.remove();
  }

  private get isSimulated(): boolean {
    return !this.isFrozen && !this.isOutOfRange && this.rigid.exists;
  }

  private stateOf(motion: Motion): BodyState {
    const { rotation, velocity, spin } = motion;
    return { center: toWorld(motion, this.shape.center), rotation, velocity, spin };
  }

  /** Lets the body move on as it did before it was held, unless something else still holds it. */
  private release(): void {
    if (!this.isSimulated) return;
    this.rigid.setFixed(false);
    this.move(this.entry.motion);
  }
}
