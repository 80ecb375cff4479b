import { raycast } from '../../terrain/query/raycast.js';
import { densityAt } from '../../terrain/query/samples.js';
import type { CollisionSurface } from '../../terrain/query/types.js';
import { type ExtensionHost, hostOf } from '../../world/extension.js';
import type { World } from '../../world/types.js';
import type { Walker, WalkerOptions } from './types.js';
import { CapsuleWalker } from './walker.js';

/** A capsule that walks, jumps and flies against the ground, streamed or not. It needs no physics engine. */
export function createWalker(world: World, options: WalkerOptions): Walker {
  const host = hostOf(world);
  const open = (): ExtensionHost => {
    host.checkOpen();
    return host;
  };
  const ground: CollisionSurface = {
    voxelSize: world.voxelSize,
    densityAt: (point) => densityAt(open().surface, point),
    raycast: (origin, direction, maxDistance) => raycast(open().surface, origin, direction, maxDistance),
    trianglesIn: (box) => open().trianglesIn(box),
  };
  return new CapsuleWalker(ground, options);
}
