// The voxelizer, pass by pass. What it computes decides world content, so all of it keeps to arithmetic and square
// roots, which every JavaScript engine rounds alike.
import { KarstError } from '../../base/error.js';
import type { Service } from '../../base/threads/service.js';
import { type Steps, stage } from '../../base/threads/steps.js';
import type { ModelData } from '../../volume/model/model.js';
import { MAX_SURFACE_VOXELS } from '../limits.js';
import { finishModel, transferModel } from './finish-model.js';
import type { BlockGrid } from './grid/block-grid.js';
import { fitLattice, type MeshLattice, noSurface } from './grid/lattice.js';
import { orient } from './inside/orient.js';
import { findSigns } from './inside/signs.js';
import { WindingTree } from './inside/winding-tree.js';
import type { VoxelizeJob } from './job.js';
import { startKernel } from './kernel.js';
import { measureDistances } from './surface/distances.js';
import { findFacets } from './surface/facets.js';
import { findHoleQuads } from './surface/hole-quads.js';
import { weld } from './topology/weld.js';
import type { Facets } from './triangles.js';

export function* buildModel(job: VoxelizeJob): Steps<ModelData> {
  const lattice = fitLattice(job.positions, job.indices, job.resolution);
  // Colouring takes about as long as the solid, and so does hollowing.
  const share = 0.98 / (1 + Number(job.paint !== null) + Number(job.fill !== 'solid'));
  const { grid, facets } = yield* stage(0, share, buildSolid(job, lattice));
  return yield* stage(share, 0.99, finishModel(grid, facets, job, lattice));
}

function* buildSolid(
  { positions, indices, resolution }: VoxelizeJob,
  lattice: MeshLattice,
): Steps<{ grid: BlockGrid; facets: Facets }> {
  const welded = weld(positions, indices, lattice);
  yield 0.04;
  const mesh = yield* stage(0.04, 0.12, orient(welded, lattice));
  checkArea(mesh.area, resolution);
  yield 0.12;
  const capTree = new WindingTree(mesh.caps);
  const grid = yield* stage(0.12, 0.25, findSigns(mesh, capTree, lattice));
  const { whole, bins, facets } = yield* stage(0.25, 0.4, findFacets(mesh, grid));
  const split = 0.4 + (0.5 * whole.count) / (whole.count + facets.count);
  yield* stage(0.4, split, measureDistances(grid, whole, bins));
  // Second, since a dilated facet changes signs.
  yield* stage(split, 0.9, measureDistances(grid, facets));
  const holeQuads = yield* stage(0.9, 0.94, findHoleQuads(grid, capTree));
  yield* stage(0.94, 1, measureDistances(grid, holeQuads));
  return { grid, facets };
}

function checkArea(area: number, resolution: number): void {
  if (area === 0) throw noSurface();
  if (area <= MAX_SURFACE_VOXELS) return;
  const highest = Math.floor(resolution * Math.sqrt(MAX_SURFACE_VOXELS / area));
  throw new KarstError(
    'limit',
    `At resolution ${resolution} the mesh's surface covers ${Math.round(area)} voxels, past the limit of ` +
      `${MAX_SURFACE_VOXELS}. Use a resolution of ${highest} or less.`,
  );
}

const jobs = {
  *buildModel(job: VoxelizeJob): Steps<ModelData> {
    return transferModel(yield* buildModel(job));
  },
};

export const voxelizerService: Service<WebAssembly.Module, typeof jobs> = {
  name: 'voxelizer',
  create(kernel) {
    startKernel(kernel);
    return jobs;
  },
};
