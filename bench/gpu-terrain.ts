// Generating and meshing on a GPU, through the public API, beside the CPU in the same process.
import { type Chunk, createWorld, type Terrain, type ViewerOptions } from 'karst';
import { createGpuBackend, type GpuBackend } from 'karst/gpu';
import { digToSwap } from './digging.js';
import { findAdapter, hasTargets } from './headless/renderer.js';
import { checkSameWork, duration, groundAt, median, type Row, SEED } from './measure.js';
import { MOUNTAIN_VIEW, mountainScene, testField } from './scenes.js';

const ROUNDS = 15;
const DIGS = 120;
const CHUNKS_A_SECOND = 50_000;
const MOUNTAIN_MILLISECONDS = 200;

interface StreamResult {
  /** From the call of `createWorld`, and from that of `addViewer`. */
  readonly whole: number;
  readonly streaming: number;
  readonly chunks: number;
  readonly triangles: number;
  readonly bytes: number;
}

type View = Omit<ViewerOptions, 'position'>;

async function stream(terrain: Terrain, view: View, backend: GpuBackend | null): Promise<StreamResult> {
  const start = performance.now();
  const world = await createWorld({ seed: SEED, terrain, backend, workers: backend ? 1 : undefined });
  const position = groundAt(world, 0, 0);
  const opened = performance.now();
  world.addViewer({ position, ...view });
  await world.idle();
  const end = performance.now();
  if (backend && world.meshedOn !== 'gpu') throw new Error('The GPU gave the world up.');
  const chunks = [...world.chunks()];
  await world.dispose();
  const sum = (of: (chunk: Chunk) => number): number => chunks.reduce((total, chunk) => total + of(chunk), 0);
  const [triangles, bytes] = [
    sum(({ indices }) => indices.length / 3),
    sum(({ indices }) => indices.buffer.byteLength),
  ];
  return { whole: end - start, streaming: end - opened, chunks: chunks.length, triangles, bytes };
}

/** The first run compiles the shaders, and is not counted. */
async function compare(
  terrain: Terrain,
  view: View,
  backend: GpuBackend,
): Promise<{ own: StreamResult[]; cpu: StreamResult }> {
  const own: StreamResult[] = [];
  for (let round = 0; round <= ROUNDS; round++) own.push(await stream(terrain, view, backend));
  const cpu = await stream(terrain, view, null);
  checkSameWork('triangles', own[0].triangles, cpu.triangles, 0.001);
  return { own: own.slice(1), cpu };
}

const describe = ({ chunks, bytes }: StreamResult): string => `${chunks} chunks, ${(bytes / 1e6).toFixed(0)} MB`;

async function rateRow(backend: GpuBackend, name: string): Promise<Row> {
  const { own, cpu } = await compare(testField, { viewDistance: 256, detailDistance: 256 }, backend);
  const rateOf = ({ chunks, streaming }: StreamResult): number => Math.round((1000 * chunks) / streaming);
  const rate = median(own.map(rateOf));
  return {
    measure: `Test field, LOD 0 to 256 m, on ${name}: chunks a second, median (${describe(cpu)})`,
    karst: `${rate} (best ${Math.max(...own.map(rateOf))})`,
    peer: `CPU: ${rateOf(cpu)}`,
    result: `${(rate / rateOf(cpu)).toFixed(1)}×`,
    target: `${CHUNKS_A_SECOND} on an H100 or H200`,
    met: !hasTargets(name) || rate >= CHUNKS_A_SECOND,
  };
}

async function mountainRow(backend: GpuBackend, name: string): Promise<Row> {
  const { own, cpu } = await compare(mountainScene, MOUNTAIN_VIEW, backend);
  const time = median(own.map(({ whole }) => whole));
  return {
    measure: `Mountain scene to 8 km, from \`createWorld\`, median (${describe(cpu)})`,
    karst: `${duration(time)}, of which ${duration(median(own.map(({ streaming }) => streaming)))} streaming`,
    peer: `CPU: ${duration(cpu.whole)}`,
    result: `${(cpu.whole / time).toFixed(1)}×`,
    target: `${MOUNTAIN_MILLISECONDS} ms on an H100 or H200`,
    met: !hasTargets(name) || time <= MOUNTAIN_MILLISECONDS,
  };
}

async function digRow(backend: GpuBackend, name: string): Promise<Row> {
  const worlds = await Promise.all(
    [backend, null].map((each) => createWorld({ seed: SEED, terrain: testField, backend: each })),
  );
  for (const world of worlds) {
    world.addViewer({ position: { x: 0, y: 0, z: 0 }, viewDistance: 128, detailDistance: 128 });
    await world.idle();
  }
  const times: number[][] = [[], []];
  for (let i = 0; i < DIGS; i++)
    for (const [side, world] of worlds.entries()) times[side].push((await digToSwap(world, i)).time);
  for (const world of worlds) await world.dispose();
  const [own, cpu] = times.map(median);
  return {
    measure: 'Dig of radius 4 to its swap, median',
    karst: duration(own),
    peer: `CPU: ${duration(cpu)}`,
    result: `${(cpu / own).toFixed(1)}×`,
    target: '1× on an H100 or H200',
    met: !hasTargets(name) || own <= cpu,
  };
}

export async function gpuTerrainRows(): Promise<Row[]> {
  const found = await findAdapter();
  if (!found?.isHardware) return [{ measure: 'Terrain on the GPU', karst: 'skipped: no hardware adapter' }];
  const device = await found.adapter.requestDevice();
  try {
    const backend = (await createGpuBackend({ device })) as GpuBackend;
    const rows: Row[] = [];
    for (const row of [rateRow, mountainRow, digRow]) rows.push(await row(backend, found.name));
    return rows;
  } finally {
    device.destroy();
  }
}
