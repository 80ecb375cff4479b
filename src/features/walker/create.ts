import { raycast } from '../../terrain/query/raycast.js';
import { densityAt } from '../../terrain/query/samples.js';
import { trianglesIn } from '../../terrain/query/triangles.js';
import type { Ground } from '../../terrain/query/types.js';
import type { World } from '../../world/types.js';
import { engineOf } from '../../world/world.js';
import type { Walker, WalkerOptions } from './types.js';
import { CapsuleWalker } from './walker.js';

/** A capsule that walks, jumps and flies against the ground, streamed or not. It needs no physics engine. */
export function createWalker(world: World, options: WalkerOptions): Walker {
  const open = engineOf(world);
  const ground: Ground = {
    voxelSize: world.voxelSize,
    densityAt: (point) => densityAt(open().surface, point),
    raycast: (origin, direction, maxDistance) => raycast(open().surface, origin, direction, maxDistance),
    trianglesIn: (box) => trianglesIn(open().surface, box),
  };
  return new CapsuleWalker(ground, options);
}
