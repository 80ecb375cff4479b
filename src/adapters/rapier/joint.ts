import { invalid } from '../../base/check.js';
import type { Vec3 } from '../../base/maths/vector.js';
import type { ExtensionHost } from '../../world/extension.js';
import type { World } from '../../world/types.js';
import type { Tracker } from './body-tracker.js';
import type { Origin } from './origin.js';
import type { Rapier, RapierWorld } from './rapier-api.js';
import type { Ground } from './terrain-colliders.js';
import type { Physics } from './types.js';

/** What destruction needs of a physics. */
export interface Joint {
  readonly world: World;
  readonly host: ExtensionHost;
  readonly rapier: Rapier;
  readonly rapierWorld: RapierWorld;
  readonly origin: Origin;
  readonly ground: Ground;
  readonly tracker: Tracker;
  /** It is updated before the ground is, and disposed with it. */
  rider: { update(): void; beforeShift(origin: Vec3): void; dispose(): void } | null;
  checkOpen(): void;
}

export const JOINT = Symbol('joint');

export function jointOf(physics: Physics<unknown>): Joint {
  const joint = (physics as { [JOINT]?: () => Joint } | null)?.[JOINT]?.();
  if (!joint) throw invalid('physics', 'the result of createPhysics()', physics);
  joint.checkOpen();
  return joint;
}
