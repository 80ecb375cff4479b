// Tells a three.js material when the names or colours of its world's materials change.
import { hostOf } from '../../../world/extension.js';
import type { World } from '../../../world/types.js';

type Listener = (materials: World['materials']) => void;

/** A listener lives as long as its owner. `dispose` cannot end it, since three.js lets a disposed material be drawn again. */
const listeners = new WeakMap<object, Listener>();

const looksOf = (materials: World['materials']): string => JSON.stringify(materials, ['name', 'color']);

/** Apart from `followLooks`, so that the world's listener has nothing in scope that holds the owner. */
function subscribe(world: World, owner: WeakRef<object>): void {
  let looks = looksOf(world.materials);
  const unsubscribe = world.on('materials', (materials) => {
    const [alive, before] = [owner.deref(), looks];
    looks = looksOf(materials);
    if (!alive) unsubscribe();
    else if (looks !== before) listeners.get(alive)?.(materials);
  });
}

export function followLooks(world: World, owner: object, listener: Listener): void {
  try {
    hostOf(world);
  } catch {
    // A material can be made for a world that is disposed, whose list never changes.
    return;
  }
  listeners.set(owner, listener);
  subscribe(world, new WeakRef(owner));
}
