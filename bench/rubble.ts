// Bonded voxels on a GPU, through the public API. Each frame waits for the GPU, so none overlaps the next.
import { createWorld, terrains, type VoxelModel } from 'karst';
import { createRubble } from 'karst/rubble';
import { RubbleView } from 'karst/rubble/three';
import { TerrainView } from 'karst/three';
import { voxelize } from 'karst/voxelize';
import { DirectionalLight, HemisphereLight, PerspectiveCamera, Scene } from 'three/webgpu';
import { randomSequence } from '../src/base/maths/random.js';
import { findAdapter, hasTargets, openScreen, type Screen } from './headless/renderer.js';
import { duration, median, percentile99, type Row, SEED } from './measure.js';
import { teapot } from './teapot.js';
import { benchBunny } from './voxelize-meshes.js';

const FRAMES = 600;
const WARM_UP = 30;
const FRAMES_A_BLAST = 30;
const MILLION = 1e6;
const AT_120_FPS = 1000 / 120;

interface Trial {
  readonly name: string;
  readonly model: VoxelModel;
  readonly blasts: boolean;
  readonly draws: boolean;
  /** In milliseconds, for the median. */
  readonly target?: number;
}

async function timeFrames(screen: Screen, count: number, work: (frame: number) => void): Promise<number[]> {
  const times: number[] = [];
  for (let frame = 0; frame < count; frame++) {
    const start = performance.now();
    await screen.frame(() => work(frame));
    times.push(performance.now() - start);
  }
  return times;
}

const spread = (times: number[]): string =>
  `${duration(median(times))} (99th percentile ${duration(percentile99(times))})`;

async function measure(screen: Screen, { name, model, blasts, draws, target }: Trial, isJudged: boolean): Promise<Row> {
  const { device, renderer } = screen;
  const world = await createWorld({ seed: SEED, terrain: terrains.flat() });
  const rubble = await createRubble(world, {
    device,
    capacity: Math.ceil((1.1 * model.volume) / model.voxelSize ** 3),
  });
  const { min, max } = model.bounds;
  const scale = rubble.voxelSize / model.voxelSize;
  const side = scale * (max.x - min.x);

  // The model fills the height of the picture.
  const camera = new PerspectiveCamera(50, 16 / 9, 0.5, 1000);
  const height = scale * (max.y - min.y);
  camera.position.set(0, 0.8 * height, 1.45 * height);
  camera.lookAt(0, 0.45 * height, 0);
  const terrain = new TerrainView(world, { viewDistance: 256, detailDistance: 32, fadeTime: 0 });
  const view = new RubbleView(rubble, renderer, terrain);
  const sun = new DirectionalLight(0xffffff, 2.5);
  sun.position.set(-1, 2, 1);
  const scene = new Scene().add(terrain, view, sun, new HemisphereLight());
  const draw = (): void => {
    if (!draws) return;
    terrain.update(camera);
    view.update(camera);
    renderer.render(scene, camera);
  };
  terrain.update(camera);
  await world.idle();
  do terrain.update(camera);
  while (terrain.pending);
  await timeFrames(screen, WARM_UP, draw);
  const floor = await timeFrames(screen, FRAMES / 2, draw);

  const position = { x: (-scale * (min.x + max.x)) / 2, y: 0.1 - scale * min.y, z: (-scale * (min.z + max.z)) / 2 };
  const voxels = await rubble.add(model, { position });
  const random = randomSequence(SEED);
  const within = (share: number): number => (random() - 0.5) * share * side;
  let awake = 0;
  const simulate = (): void => {
    rubble.step(1 / 60);
    draw();
  };
  await timeFrames(screen, WARM_UP, simulate);
  const times = await timeFrames(screen, FRAMES, (frame) => {
    if (blasts && frame % FRAMES_A_BLAST === 0) {
      rubble.explode({ position: { x: within(0.6), y: 0.3 * height * random(), z: within(0.6) }, radius: side / 5 });
    }
    simulate();
    awake += rubble.counts.awake / voxels / FRAMES;
  });
  const { clumps, exposed } = rubble.counts;
  terrain.dispose();
  await world.dispose();

  const usual = median(times);
  const state = `${voxels} voxels, ${Math.round(100 * awake)}% awake, ending as ${clumps} clumps with ${exposed} exposed`;
  return {
    measure: `${name} (${state})`,
    karst: spread(times),
    peer: `${spread(floor)} with no rubble`,
    result: draws ? `${Math.round(1000 / usual)} FPS` : '',
    ...(isJudged && target ? { target: draws ? '120 FPS' : duration(target), met: usual <= target } : {}),
  };
}

export async function rubbleRows(): Promise<Row[]> {
  const adapter = await findAdapter();
  if (!adapter?.isHardware) return [{ measure: 'Rubble', karst: 'skipped: no hardware adapter' }];
  const [pot, bunny] = [await teapot(), await benchBunny()];
  const large = await voxelize(bunny.mesh, { resolution: 256 });
  const resolution = Math.ceil(256 * large.voxelSize * Math.cbrt(MILLION / large.volume)) + 1;
  const million = await voxelize(bunny.mesh, { resolution });
  const [on, drawn] = [`on ${adapter.name}`, 'simulated and drawn at 1080p'];
  const trials: Trial[] = [
    { name: `1/60 s of a million voxels under blasts, ${on}`, model: million, blasts: true, draws: false, target: 8 },
    {
      name: `${pot.name} at 64 under blasts, ${drawn}`,
      model: pot.model,
      blasts: true,
      draws: true,
      target: AT_120_FPS,
    },
    { name: `${bunny.name} at 256, drawn at 1080p`, model: large, blasts: false, draws: true, target: AT_120_FPS },
    { name: `The same under blasts, ${drawn}`, model: large, blasts: true, draws: true },
  ];
  const screen = await openScreen(adapter, 1920, 1080);
  try {
    const rows: Row[] = [];
    for (const trial of trials) rows.push(await measure(screen, trial, hasTargets(adapter.name)));
    return rows;
  } finally {
    screen.close();
  }
}
