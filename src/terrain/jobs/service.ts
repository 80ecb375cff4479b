// What a world's worker answers to.
import { transfer } from 'comlink';
import { nextTask } from '../../base/threads/platform.js';
import { findDaylight } from '../../features/daylight/daylight.js';
import type { LightOrder, LitGrid } from '../../features/daylight/grid.js';
import { Sower } from '../../features/scatter/sower.js';
import { type Image, Kernel } from '../../kernels/kernel.js';
import type { Octree } from '../../volume/octree.js';
import { heartbeat } from './heartbeat.js';
import { WorkerJobs } from './worker-jobs.js';

export interface Service extends Pick<WorkerJobs, 'mesh' | 'edit' | 'seal'>, Pick<Sower, 'sow'> {
  start(module: WebAssembly.Module, image: Image): void;
  light(order: LightOrder, edits: Octree): LitGrid;
}

export function createService(signalParent: () => void): Service {
  let kernel: Kernel;
  let workshop: WorkerJobs;
  let sower: Sower;
  const { working, restart } = heartbeat(signalParent);
  return {
    start(module, image) {
      kernel = new Kernel(module, image);
      workshop = new WorkerJobs(kernel, working);
      sower = new Sower(kernel);
      // The kernels hold their own copy, and a heightmap can be large.
      image.segments.length = 0;
    },
    mesh(slots, edits, milliseconds) {
      const meshes = workshop.mesh(slots, edits, milliseconds);
      return transfer(
        meshes,
        meshes.flatMap((mesh) => (mesh ? [mesh.buffer] : [])),
      );
    },
    light(order, edits) {
      const lit = findDaylight(kernel, edits, order);
      return transfer(lit, [lit.signs.buffer, lit.light.buffer]);
    },
    sow(order) {
      const harvest = sower.sow(order);
      return transfer(harvest, [harvest.buffer]);
    },
    encodeRecord: (format, parcels) => workshop.encodeRecord(format, parcels),
    edit(request, edits) {
      restart();
      void nextTask().then(() => workshop.meshAhead());
      return workshop.edit(request, edits);
    },
  };
}
