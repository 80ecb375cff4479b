// Makes the fragments that fly out of a crater, in the worker.

import { cornersOf } from '../../../../base/maths/box.js';
import { hashPair, randomSequence } from '../../../../base/maths/random.js';
import { addScaled, normalize, scale, subtract, type Vec3, vec3 } from '../../../../base/maths/vector.js';
import type { Kernel } from '../../../../kernels/kernel.js';
import { BAND, BLOCK_SIDE } from '../../../../volume/block.js';
import { boxAround } from '../../../../volume/sample-box.js';
import type { Ejected } from '../piece-data.js';
import { MassIntegrals } from '../shape/mass-integrals.js';
import { type JobContext, shapeOf } from '../shape/shape.js';
import { carve } from '../split/carve.js';
import { firstCell, split } from '../split/split.js';
import { type EjectaBall, type EjectaPlan, randomInCube } from './plan.js';
import { removedGround } from './removed.js';

/** In samples: a smaller fragment that touches no other is dust. */
const DUST = 4;
/** Towards the corners and faces of a cube. */
const AROUND = [
  ...cornersOf({ min: vec3(-0.6, -0.6, -0.6), max: vec3(0.6, 0.6, 0.6) }),
  ...[-1, 1].flatMap((side) => [vec3(side, 0, 0), vec3(0, side, 0), vec3(0, 0, side)]),
];

/** Voronoi sites for one boulder: its centre, and sites around it that keep the centre's cell within the ball. */
function boulderSites({ center, radius }: EjectaBall, seed: number): Vec3[] {
  const random = randomSequence(seed);
  const around = AROUND.map((toward) => normalize(addScaled(toward, randomInCube(random), 0.3)));
  return [center, ...around.map((toward) => addScaled(center, toward, radius * (1 + 0.6 * random())))];
}

/** `world` is the world's kernel. */
export function ejectaOf(context: JobContext, world: Kernel, plan: EjectaPlan): Ejected[] {
  const { crater, boulders, seed, maxCount, strength } = plan;
  const { voxelSize } = world.image;
  const lattice = { origin: vec3(0, 0, 0), voxelSize, scale: 1 };
  // The ball is a little wider than the crater, so that the crater's own wall is the fragments' surface.
  return (boulders ?? [{ ...crater, radius: crater.radius + 0.5 }]).flatMap((ball, i) => {
    const { minX, minY, minZ } = boxAround([ball.center], ball.radius + BAND);
    const corner = vec3(minX & -BLOCK_SIDE, minY & -BLOCK_SIDE, minZ & -BLOCK_SIDE);
    const center = subtract(ball.center, corner);
    const ground = removedGround(world, plan, ball, corner, context.working);
    const divided = boulders
      ? firstCell(context, ground, boulderSites({ ...ball, center }, hashPair(seed, i)))
      : split(context, ground, { point: center, radius: ball.radius, seed, maxCount, strength });
    return divided.fragments
      .filter(({ count }) => count >= DUST)
      .slice(0, boulders ? 1 : maxCount)
      .map((fragment) => {
        const blocks = carve(divided, fragment, context.working);
        const weight = new MassIntegrals(blocks, context.densities);
        // The smaller measure is taken, since either can be too high for a small fragment.
        const volume = Math.min(weight.volume, fragment.count) * voxelSize * voxelSize * voxelSize;
        return { shape: shapeOf(context, { blocks, weight, volume }, lattice), position: scale(corner, voxelSize) };
      });
  });
}
