// The options that say how a collider behaves in a contact, which the terrain and the pieces both have.

import { checkInteger, checkNotNegative } from '../../base/check.js';

export interface ContactMaterial {
  readonly friction: number;
  readonly restitution: number;
  /** 16 bits of membership above 16 bits of filter. */
  readonly collisionGroups: number;
}

export function checkContactMaterial({ friction, restitution, collisionGroups }: ContactMaterial): ContactMaterial {
  return {
    friction: checkNotNegative(friction, 'friction'),
    restitution: checkNotNegative(restitution, 'restitution'),
    // A game's `groups << 16` is negative when the top group is among them.
    collisionGroups: checkInteger(collisionGroups, 'collisionGroups', -0x80000000, 0xffffffff) >>> 0,
  };
}
