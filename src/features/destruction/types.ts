// The public types of destruction. `GameBody` is the physics engine's own type of rigid body.

import type { KarstError } from '../../base/error.js';
import type { Quat } from '../../base/maths/rotation.js';
import type { Ray, Vec3 } from '../../base/maths/vector.js';
import type { Material } from '../../generate/field/terrain.js';
import type { MeshArrays } from '../../terrain/chunk.js';
import type { Edit, EditOptions, EditResult } from '../../terrain/edit/types.js';
import type { Hit } from '../../terrain/query/types.js';
import type { VoxelModel } from '../../volume/model/model.js';

export interface DestructionOptions {
  /** The budget of live pieces. Past it, the oldest are merged. Default 256. */
  maxPieces?: number;
  /** Seconds that a piece lies still before it merges. Infinity keeps it until the budget needs its place. Default 3. */
  restTime?: number;
  /** Metres a second: a landing that fast breaks a piece of hardness 1. Infinity breaks none. Default 8. */
  breakSpeed?: number;
  /** Kilograms in a cubic metre. Default 2500. */
  density?: number | ((material: Material) => number);
  /** The friction of the pieces. Default 0.8. */
  friction?: number;
  /** The restitution of the pieces. Default 0. */
  restitution?: number;
  /** The pieces' groups: 16 bits of membership above 16 bits of filter. Default 0xffffffff. */
  collisionGroups?: number;
  /**
   * A replica never edits the world, and has only the pieces that a server sends. A world from `joinWorld` always has one. Set
   * this for a client of your own protocol, which calls `sync`.
   */
  replica?: boolean;
}

/** A piece's shape never changes: a piece that is dug or broken is replaced by new ones. */
export interface Piece<GameBody> {
  /** An id is never reused. */
  readonly id: number;
  /**
   * A point p of the model lies at position + rotation * (scale * p). The pose is read from the body on each access.
   */
  readonly model: VoxelModel;
  readonly position: Vec3;
  readonly rotation: Quat;
  readonly scale: number;
  /** The volume of the piece's voxels, in cubic metres. The mesh of a small piece may enclose less. */
  readonly volume: number;
  /** The mass in kilograms. */
  readonly mass: number;
  /** `volume`, by material index. */
  readonly volumes: Readonly<Record<number, number>>;
  /** A closed mesh, in metres from `position` and before `rotation`. It is replaced if `setMaterials` recolours it. */
  readonly mesh: MeshArrays;
  /** Where `position` was while the piece was still ground. Textures laid from there stay as they were. */
  readonly home: Vec3;
  /**
   * The rigid body, whose translation is the centre of mass less `physics.origin`. Push it as you like, but take it
   * away only with `remove`.
   */
  readonly body: GameBody;
  /** The piece is drawn with the terrain of this revision and later ones. */
  readonly revision: number;
}

export interface Drop {
  position: Vec3;
  rotation?: Quat;
  scale?: number;
  /** The velocity in metres a second. */
  velocity?: Vec3;
  /** The angular velocity in radians a second. */
  angularVelocity?: Vec3;
  /** The material of a model that has none of its own. Default 0. */
  material?: number;
}

export interface Explosion {
  position: Vec3;
  /** The crater's radius in metres, in material that is no harder than `strength`. */
  radius: number;
  /** Sets the impulse, and what counts as hard. Default 1. */
  strength?: number;
}

export interface DestructionEvents<GameBody> {
  add: Piece<GameBody>;
  remove: {
    piece: Piece<GameBody>;
    /** 'unloaded' is for a client that no longer hears of the piece, which the server may still have. */
    cause: 'broken' | 'merged' | 'undone' | 'removed' | 'unloaded';
    /** The piece is drawn with the terrain before this revision, and with no later one. */
    revision: number;
    /** The cubic metres of the piece, by material, that left the world and are in no edit's result. */
    removed: Record<number, number>;
  };
  /** A landing or an explosion: for dust and sound. `speed` is in metres a second, and `radius` in metres. */
  impact: { point: Vec3; speed: number; radius: number; material: number; cause: 'landing' | 'explosion' };
  error: KarstError;
}

export interface Destruction<GameBody> {
  /**
   * The pieces that have bodies, oldest first.
   *
   * @example
   * ```ts
   * declare const destruction: import('karst/rapier').Destruction;
   * for (const piece of destruction.pieces()) console.log(piece.id, piece.position);
   * ```
   */
  pieces(): Iterable<Piece<GameBody>>;
  /**
   * The piece that a collider, or the handle of one, is part of.
   *
   * @example
   * ```ts
   * declare const destruction: import('karst/rapier').Destruction;
   * declare const collider: import('@dimforge/rapier3d-compat').Collider;
   * const mass = destruction.pieceOf(collider)?.mass;
   * ```
   */
  pieceOf(collider: { readonly handle: number } | number): Piece<GameBody> | null;
  /**
   * Casts a ray against the pieces' meshes, and not the terrain. `maxDistance` defaults to 1000.
   *
   * @example
   * ```ts
   * declare const destruction: import('karst/rapier').Destruction;
   * const hit = destruction.raycast({ origin: camera.position, direction: { x: 0, y: -1, z: 0 } });
   * if (hit) destruction.remove(hit.piece);
   * ```
   */
  raycast(ray: Ray, options?: { maxDistance?: number }): (Hit & { piece: Piece<GameBody> }) | null;

  /**
   * Lets a model fall, as one piece.
   *
   * @example
   * ```ts
   * declare const destruction: import('karst/rapier').Destruction;
   * declare const model: import('karst').VoxelModel;
   * const piece = await destruction.drop(model, { position: { x: 0, y: 30, z: 0 } });
   * ```
   */
  drop(model: VoxelModel, drop: Drop): Promise<Piece<GameBody>>;
  /**
   * Digs every piece in the shape, and splits those that come apart. `removed` is in cubic metres, by material.
   *
   * @example
   * ```ts
   * declare const destruction: import('karst/rapier').Destruction;
   * const center = { x: 0, y: 2, z: 0 };
   * const { removed } = await destruction.dig({ type: 'dig', shape: { type: 'sphere', center, radius: 1.5 } });
   * ```
   */
  dig(edit: Edit & { type: 'dig' }): Promise<{ removed: Record<number, number>; pieces: Piece<GameBody>[] }>;
  /**
   * Digs a crater, and breaks and pushes what is near. In the result, `edit` is the crater, `removed` is what turned to
   * dust of older pieces, and `pieces` are the new ones.
   *
   * @example
   * ```ts
   * declare const destruction: import('karst/rapier').Destruction;
   * const { pieces } = await destruction.explode({ position: { x: 0, y: 0, z: 0 }, radius: 6, strength: 2 });
   * ```
   */
  explode(
    explosion: Explosion,
    options?: EditOptions,
  ): Promise<{ edit: EditResult; removed: Record<number, number>; pieces: Piece<GameBody>[] }>;
  /**
   * Builds the piece into the terrain where it is. Resolves to null if the piece has gone by then.
   *
   * @example
   * ```ts
   * declare const destruction: import('karst/rapier').Destruction;
   * await Promise.all([...destruction.pieces()].map((piece) => destruction.merge(piece)));
   * ```
   */
  merge(piece: Piece<GameBody>): Promise<EditResult | null>;
  /**
   * Takes a piece out of the world. Safe to call twice.
   *
   * @example
   * ```ts
   * declare const destruction: import('karst/rapier').Destruction;
   * for (const piece of destruction.pieces()) if (piece.position.y < -100) destruction.remove(piece);
   * ```
   */
  remove(piece: Piece<GameBody>): void;

  /**
   * On a server of your own protocol: the pieces and their motion, for `sync`. `sent` is what the receiver has had, and so does not get
   * again. Start with an empty set for each receiver: this call keeps it up to date.
   *
   * @example
   * ```ts
   * declare const destruction: import('karst/rapier').Destruction;
   * declare const socket: WebSocket;
   * const sent = new Set<string>();
   * setInterval(() => socket.send(destruction.encode(sent)), 100);
   * ```
   */
  encode(sent?: Set<string>): Uint8Array<ArrayBuffer>;
  /**
   * On a replica: takes what `encode` gave, which has effect once the terrain has reached the same revision.
   *
   * @example
   * ```ts
   * declare const destruction: import('karst/rapier').Destruction;
   * declare const socket: WebSocket;
   * socket.binaryType = 'arraybuffer';
   * socket.onmessage = ({ data }) => destruction.sync(new Uint8Array(data));
   * ```
   */
  sync(bytes: Uint8Array): Promise<void>;

  /**
   * Resolves when no piece is being loaded, cut, broken or merged.
   *
   * @example
   * ```ts
   * declare const destruction: import('karst/rapier').Destruction;
   * await destruction.idle();
   * console.log([...destruction.pieces()].length);
   * ```
   */
  idle(): Promise<void>;
  /**
   * Subscribes to an event, and returns the function that unsubscribes.
   *
   * @example
   * ```ts
   * declare const destruction: import('karst/rapier').Destruction;
   * const stop = destruction.on('impact', ({ point, speed }) => console.log(point, speed));
   * ```
   */
  on<K extends keyof DestructionEvents<GameBody>>(
    event: K,
    listener: (payload: DestructionEvents<GameBody>[K]) => void,
  ): () => void;
  /**
   * Removes the bodies. The world keeps the pieces, for its saves and the next `createDestruction`.
   *
   * @example
   * ```ts
   * declare const destruction: import('karst/rapier').Destruction;
   * destruction.dispose();
   * ```
   */
  dispose(): void;
}
