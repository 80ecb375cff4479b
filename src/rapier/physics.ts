// The public face of the physics: it checks each call, and passes it on.
import { checkInteger, checkNotNegative, checkObject, invalid } from '../core/check.js';
import { KarstError } from '../core/error.js';
import { checkLimit } from '../core/limits.js';
import type { SampleBox } from '../storage/octree.js';
import type { Engine } from '../world/engine.js';
import type { World } from '../world/types.js';
import { engineOf } from '../world/world.js';
import { Ground } from './ground.js';
import type { Body, Rapier, RapierWorld } from './rapier.js';
import { Tracker } from './tracker.js';
import type { Physics, PhysicsOptions } from './types.js';

/** In voxels. */
const MAX_MARGIN = 256;

/** What destruction needs of a physics. */
export interface Joint {
  readonly world: World;
  readonly engine: Engine;
  readonly rapier: Rapier;
  readonly rapierWorld: RapierWorld;
  readonly ground: Ground;
  readonly tracker: Tracker;
  /** It is updated before the ground is, and disposed with it. */
  rider: { update(): void; dispose(): void } | null;
  checkOpen(): void;
}

const JOINT = Symbol('joint');

export function jointOf(physics: Physics<unknown>): Joint {
  const joint = (physics as { [JOINT]?: () => Joint } | null)?.[JOINT]?.();
  if (!joint) throw invalid('physics', 'the result of createPhysics()', physics);
  joint.checkOpen();
  return joint;
}

/** `groups << 16` is negative when the top group is among them. */
export const checkGroups = (groups: number): number =>
  checkInteger(groups, 'collisionGroups', -0x80000000, 0xffffffff) >>> 0;

export function checkHandle(collider: { readonly handle: number } | number): number {
  const handle = typeof collider === 'number' ? collider : collider?.handle;
  if (typeof handle !== 'number') throw invalid('collider', 'a Rapier collider, or its handle', collider);
  return handle;
}

function checkOptions(options: PhysicsOptions, voxelSize: number): Required<PhysicsOptions> {
  const { friction = 0.5, restitution = 0, collisionGroups = 0xffffffff, margin = 0 } = checkObject(options, 'options');
  const { follow = () => true, unbury = (body: Body) => body.isDynamic() } = options;
  if (typeof follow !== 'function') throw invalid('follow', 'a function', follow);
  if (typeof unbury !== 'function') throw invalid('unbury', 'a function', unbury);
  return {
    friction: checkNotNegative(friction, 'friction'),
    restitution: checkNotNegative(restitution, 'restitution'),
    collisionGroups: checkGroups(collisionGroups),
    margin: checkLimit(checkNotNegative(margin, 'margin'), 'margin', MAX_MARGIN, voxelSize),
    follow,
    unbury,
  };
}

function checkRapier(rapier: Rapier, rapierWorld: RapierWorld): void {
  if (typeof rapier?.World !== 'function' || typeof rapier.ColliderDesc?.trimesh !== 'function') {
    throw invalid('rapier', 'the Rapier module', rapier);
  }
  // A world of another copy lives in another WebAssembly memory.
  if (!(rapierWorld instanceof rapier.World))
    throw invalid('rapierWorld', 'a World of that Rapier module', rapierWorld);
  if (!('forEachSoftBody' in rapier.World.prototype)) {
    throw new KarstError('unsupported', 'karst/rapier needs Rapier 3D, version 0.21 or later.');
  }
}

/** Gives the bodies of a game's Rapier world the terrain to collide with. */
export function createPhysics<GameBody extends Body>(
  world: World,
  rapier: Rapier,
  rapierWorld: RapierWorld<GameBody>,
  options: PhysicsOptions<GameBody> = {},
): Physics<GameBody> {
  const openEngine = engineOf(world);
  const engine = openEngine();
  checkRapier(rapier, rapierWorld);
  const settings = checkOptions(options as PhysicsOptions, world.voxelSize);
  let isDisposed = false;
  const checkOpen = (): void => {
    if (isDisposed) throw new KarstError('disposed', 'This physics has been disposed. Make a new one.');
    if (!rapierWorld.colliders) throw new KarstError('disposed', 'The Rapier world has been freed.');
    openEngine();
  };
  checkOpen();

  const ground = new Ground(engine, rapier, rapierWorld, settings);
  const tracker = new Tracker(rapierWorld, ground, { ...settings, surface: engine.surface });
  const watcher = (changed: readonly SampleBox[]): void => tracker.markEdited(changed);
  engine.watchers.add(watcher);
  const joint: Joint = { world, engine, rapier, rapierWorld, ground, tracker, rider: null, checkOpen };

  return {
    ...{ [JOINT]: () => joint },
    update() {
      checkOpen();
      joint.rider?.update();
      // A listener of the rider's may have ended it all.
      if (!isDisposed && rapierWorld.colliders) tracker.update();
    },
    isTerrain: (collider) => ground.handles.has(checkHandle(collider)),
    followCollider(collider) {
      checkOpen();
      if (typeof collider?.handle !== 'number' || rapierWorld.getCollider(collider.handle) !== collider) {
        throw invalid('collider', 'a collider in this Rapier world', collider);
      }
      const request = { collider };
      tracker.colliders.add(request);
      return () => void tracker.colliders.delete(request);
    },
    dispose() {
      isDisposed = true;
      joint.rider?.dispose();
      engine.watchers.delete(watcher);
      tracker.dispose();
    },
  };
}
