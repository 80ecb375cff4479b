import type { Walker, WalkerOptions } from '../walker/types.js';
import { CapsuleWalker } from '../walker/walker.js';
import type { World } from './types.js';
import { groundOf } from './world.js';

/** A capsule that walks, jumps and flies against the ground, streamed or not. It needs no physics engine. */
export function createWalker(world: World, options: WalkerOptions): Walker {
  return new CapsuleWalker(groundOf(world), options);
}
