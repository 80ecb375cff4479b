import { KarstError } from '../core/error.js';
import { checked } from '../gpu/device.js';
import { compileField } from '../gpu/terrain/field.js';
import type { World } from '../world/types.js';
import { engineOf, type RunningWorld } from '../world/world.js';
import { checkOptions } from './check.js';
import { Ground } from './ground.js';
import { compilePrograms } from './kernels.js';
import { Machine } from './machine.js';
import { gpuFailure, RunningRubble } from './rubble.js';
import type { Rubble, RubbleOptions } from './types.js';

/** Compiles the kernels for the world's terrain, and takes the memory for `capacity` voxels. */
export async function createRubble(world: World, options: RubbleOptions): Promise<Rubble> {
  const open = engineOf(world);
  const { description } = world as RunningWorld;
  const setup = checkOptions(options, description);
  const { device } = setup;
  let machine: Machine | undefined;
  try {
    const { code, tables } = compileField(description);
    const programs = await checked(device, () => compilePrograms(device, code));
    const parts = await checked(device, async () => {
      machine = new Machine(setup, programs);
      const ground = new Ground(machine, tables, setup.ratio);
      // A device that is already lost refuses nothing but a read.
      await machine.readCounters();
      return [machine, ground] as const;
    });
    return new RunningRubble(world, open(), setup, ...parts);
  } catch (cause) {
    machine?.buffers.release();
    throw cause instanceof KarstError ? cause : gpuFailure(cause);
  }
}
