// The public face of the physics: it checks each call, and passes it on.
import { checkInteger, checkNotNegative, checkObject, invalid } from '../core/check.js';
import { KarstError } from '../core/error.js';
import { checkLimit } from '../core/limits.js';
import type { SampleBox } from '../storage/octree.js';
import type { World } from '../world/types.js';
import { engineOf } from '../world/world.js';
import { Ground } from './ground.js';
import type { Body, Rapier, RapierWorld } from './rapier.js';
import { Tracker } from './tracker.js';
import type { Physics, PhysicsOptions } from './types.js';

/** In voxels. */
const MAX_MARGIN = 256;

function checkOptions(options: PhysicsOptions, voxelSize: number): Required<PhysicsOptions> {
  const { friction = 0.5, restitution = 0, collisionGroups = 0xffffffff, margin = 0 } = checkObject(options, 'options');
  const { follow = () => true, unbury = (body: Body) => body.isDynamic() } = options;
  if (typeof follow !== 'function') throw invalid('follow', 'a function', follow);
  if (typeof unbury !== 'function') throw invalid('unbury', 'a function', unbury);
  return {
    friction: checkNotNegative(friction, 'friction'),
    restitution: checkNotNegative(restitution, 'restitution'),
    // `groups << 16` is negative when the top group is among them.
    collisionGroups: checkInteger(collisionGroups, 'collisionGroups', -0x80000000, 0xffffffff) >>> 0,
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
): Physics {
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

  return {
    update() {
      checkOpen();
      tracker.update();
    },
    isTerrain(collider) {
      const handle = typeof collider === 'number' ? collider : collider?.handle;
      if (typeof handle !== 'number') throw invalid('collider', 'a Rapier collider, or its handle', collider);
      return ground.handles.has(handle);
    },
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
      engine.watchers.delete(watcher);
      tracker.dispose();
    },
  };
}
