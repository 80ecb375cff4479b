// The public face of the physics: it checks each call, and passes it on.
import { invalid } from '../../base/check.js';
import { KarstError } from '../../base/error.js';
import { checkPosition } from '../../base/limits.js';
import { largestComponent, subtract } from '../../base/maths/vector.js';
import { hostOf } from '../../world/extension.js';
import type { World } from '../../world/types.js';
import { Tracker } from './body-tracker.js';
import { checkHandle, checkOptions, checkRapier } from './check.js';
import { JOINT, type Joint } from './joint.js';
import { Origin } from './origin.js';
import { Shifter } from './origin-shifter.js';
import type { Body, Rapier, RapierWorld } from './rapier-api.js';
import { Ground } from './terrain-colliders.js';
import type { Physics, PhysicsOptions } from './types.js';

/** Gives the bodies of a game's Rapier world the terrain to collide with. */
export function createPhysics<GameBody extends Body>(
  world: World,
  rapier: Rapier,
  rapierWorld: RapierWorld<GameBody>,
  options: PhysicsOptions<GameBody> = {},
): Physics<GameBody> {
  const host = hostOf(world);
  checkRapier(rapier, rapierWorld);
  const settings = checkOptions(options as PhysicsOptions, world.voxelSize);
  let isDisposed = false;
  const checkOpen = (): void => {
    if (isDisposed) throw new KarstError('disposed', 'This physics has been disposed. Make a new one.');
    if (!rapierWorld.colliders) throw new KarstError('disposed', 'The Rapier world has been freed.');
    host.checkOpen();
  };
  checkOpen();

  const origin = new Origin(rapierWorld, settings.origin, world.voxelSize);
  const shifter = new Shifter(rapierWorld, origin);
  const ground = new Ground(host, rapier, rapierWorld, origin, settings);
  const tracker = new Tracker(rapierWorld, ground, { ...settings, origin, surface: host.surface });
  const unsubscribe = host.onCommit((changed) => tracker.markEdited(changed));
  const joint: Joint = { world, host, rapier, rapierWorld, origin, ground, tracker, rider: null, checkOpen };

  return {
    ...{ [JOINT]: () => joint },
    get origin() {
      return { ...origin.position };
    },
    setOrigin(point) {
      checkOpen();
      const position = checkPosition(point, 'origin', world.voxelSize);
      if (largestComponent(subtract(position, origin.position)) === 0) return;
      joint.rider?.beforeShift(position);
      shifter.shift(position, ground.handles);
      ground.followOrigin();
    },
    update() {
      checkOpen();
      shifter.resume();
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
      unsubscribe();
      tracker.dispose();
      if (rapierWorld.colliders) shifter.resume(true);
    },
  };
}
