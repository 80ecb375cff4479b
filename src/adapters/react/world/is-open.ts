import { hostOf } from '../../../world/extension.js';
import type { World } from '../../../world/types.js';

/** A game may dispose of its own world as it unmounts the page, and the canvas can run a frame after that. */
export function isOpen(world: World): boolean {
  try {
    hostOf(world);
    return true;
  } catch {
    return false;
  }
}
