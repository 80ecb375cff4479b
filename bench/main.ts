// `npm run bench -- [NAME...] [--bunny FILE] [--teapot FILE] [--older FILE]`.
// Each benchmark and its peer get a process of their own.
import { execFileSync } from 'node:child_process';
import { availableParallelism, cpus } from 'node:os';
import { commandLine } from './arguments.js';
import { detachRows } from './detach.js';
import { diggingRows } from './digging.js';
import { flightRows } from './flight/rows.js';
import { gpuRows } from './gpu.js';
import { gpuFramesRows } from './gpu-frames.js';
import { gpuTerrainRows } from './gpu-terrain.js';
import { mesherRows, noiseRows } from './kernels.js';
import type { Row } from './measure.js';
import { mountainRows } from './mountain.js';
import { pagingRows } from './paging.js';
import { hugeDigRows, pausesRows } from './pauses.js';
import { pipelineRows } from './pipeline.js';
import { raycastRows } from './raycast.js';
import { rubbleRows } from './rubble.js';
import { savesRows } from './saves.js';
import { viewDistanceRows, workersRows } from './scaling.js';
import { storeRows } from './store.js';
import { teapotRows } from './teapot.js';
import { roadRows, terrainRows } from './terrains.js';
import { voxelizeRows, voxelizeScaleRows } from './voxelize.js';

const BENCHMARKS: Record<string, () => Promise<Row[]>> = {
  noise: noiseRows,
  mesher: mesherRows,
  pipeline: pipelineRows,
  terrains: terrainRows,
  road: roadRows,
  raycast: raycastRows,
  digging: diggingRows,
  'huge-dig': hugeDigRows,
  pauses: pausesRows,
  detach: detachRows,
  mountain: mountainRows,
  'view-distance': viewDistanceRows,
  workers: workersRows,
  saves: savesRows,
  store: storeRows,
  paging: pagingRows,
  teapot: teapotRows,
  voxelize: voxelizeRows,
  'voxelize-scale': voxelizeScaleRows,
  gpu: gpuRows,
  'gpu-terrain': gpuTerrainRows,
  'gpu-frames': gpuFramesRows,
  rubble: rubbleRows,
  flight: flightRows,
  // Vite and Playwright would count in the other benchmarks' resident memory.
  browser: async () => (await import('./browser/rows.js')).browserRows(),
};

function report(names: string[]): void {
  console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.versions.node}\n`);
  console.log('| Measure | karst | Peer | Ratio | Target |\n|---|---|---|---|---|');
  const { meshFiles, olderBuild } = commandLine();
  const files = Object.entries({ ...meshFiles, older: olderBuild }).flatMap(([name, file]) =>
    file ? [`--${name}`, file] : [],
  );
  for (const name of names) {
    const rows: Row[] = JSON.parse(
      execFileSync(process.execPath, [process.argv[1], '--child', name, ...files], { encoding: 'utf8' }),
    );
    for (const { measure, karst, peer = '', result = '', target = '', met = true } of rows) {
      console.log(`| ${measure} | ${karst} | ${peer} | ${result} | ${target}${met ? '' : ', MISSED'} |`);
      if (!met) process.exitCode = 1;
    }
  }
}

const { names, isChild } = commandLine();
const unknown = names.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (isChild) console.log(JSON.stringify(await BENCHMARKS[names[0]]()));
else if (unknown === undefined) report(names.length > 0 ? names : Object.keys(BENCHMARKS));
else {
  console.error(`There is no benchmark "${unknown}". There are: ${Object.keys(BENCHMARKS).join(', ')}.`);
  process.exitCode = 2;
}
