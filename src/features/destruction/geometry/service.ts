// What a Cutter's worker answers to.
import { transfer } from 'comlink';
import { type Image, Kernel } from '../../../kernels/kernel.js';
import { heartbeat } from '../../../terrain/jobs/heartbeat.js';
import { Mason, type Setup } from './mason.js';
import type { PieceShape } from './types.js';

export type Jobs = Pick<Mason, 'prepare' | 'cut' | 'ejecta' | 'fit'>;

export interface Service extends Jobs {
  start(setup: Setup, world: Image): void;
}

function handOver<Result>(result: Result, shapes: readonly PieceShape[]): Result {
  const arrays = shapes.flatMap(({ mesh, bytes }) => [...Object.values(mesh), bytes]);
  return (
    result &&
    transfer(
      result,
      arrays.map(({ buffer }) => buffer as ArrayBuffer),
    )
  );
}

export function createService(signalParent: () => void): Service {
  let mason: Mason;
  const { working } = heartbeat(signalParent);
  return {
    start(setup, world) {
      mason = new Mason(setup, new Kernel(setup.module, world), working);
      world.segments.length = 0;
    },
    prepare(...job) {
      const shape = mason.prepare(...job);
      return handOver(shape, shape ? [shape] : []);
    },
    cut(...job) {
      const cut = mason.cut(...job);
      return handOver(cut, cut?.shapes ?? []);
    },
    ejecta(quarry) {
      const ejecta = mason.ejecta(quarry);
      return handOver(
        ejecta,
        ejecta.map(({ shape }) => shape),
      );
    },
    fit: (...job) => mason.fit(...job),
  };
}
