// The versions of Rapier that karst takes, and what the oldest of them needs.

import { KarstError } from '../../base/error.js';
import type { Rapier, RapierWorld } from './rapier-api.js';

/** The fewest colliders with which the broad phase of Rapier 0.19 stays sound. */
const PLACEHOLDERS = 3;
/** The collider sets that have their placeholders. */
const guarded = new WeakSet<object>();

function isOlderThan(rapier: Rapier, minor: number): boolean {
  const parts = rapier.version().split('.').map(Number);
  return parts[0] === 0 && parts[1] < minor;
}

export function checkVersion(rapier: Rapier): void {
  const is3d = 'ConvexPolyhedron' in rapier;
  if (is3d && !isOlderThan(rapier, 19)) return;
  throw new KarstError(
    'unsupported',
    `karst/rapier needs Rapier 3D, version 0.19 or later, but this is Rapier ${is3d ? 3 : 2}D ${rapier.version()}.`,
  );
}

/** From 0.20, Rapier caps the speed of every body, and sweeps the fast ones against fixed colliders unasked. */
export const handlesFastBodies = (rapier: Rapier): boolean => !isOlderThan(rapier, 20);

/**
 * When removals leave Rapier 0.19 with one or two colliders, a later step can crash or hang. The ground comes and goes,
 * so such a world gets a few points that touch nothing. They stay for good, since removing them is such a removal too.
 */
export function guardBroadPhase(rapier: Rapier, rapierWorld: RapierWorld): void {
  if (!isOlderThan(rapier, 20) || guarded.has(rapierWorld.colliders)) return;
  guarded.add(rapierWorld.colliders);
  // They lie off every axis and diagonal, where no ray of a game is likely to pass.
  const point = rapier.ColliderDesc.ball(0).setSensor(true).setCollisionGroups(0).setTranslation(3e9, -5e9, 7e9);
  for (let i = 0; i < PLACEHOLDERS; i++) rapierWorld.createCollider(point);
}
