// Rays from eye level, in all directions that end on the ground within the view.
import { type Chunk, createWorld, type Ray, type World } from 'karst';
import { BufferAttribute, BufferGeometry, FrontSide, Ray as ThreeRay, Vector3 } from 'three';
import { MeshBVH, SAH } from 'three-mesh-bvh';
import { seededRandom } from '../src/generate/compiler/noise.js';
import { checkSameWork, duration, groundAt, type Row, race, SEED, timed } from './measure.js';
import { testField } from './scenes.js';

const RAYS = 20_000;
const EYES = 16;
const EYE_HEIGHT = 1.7;
/** In metres. The view has about 210,000 triangles, and the eyes are within a few steps of its middle. */
const VIEW = 96;
const REACH = 80;
const ROUNDS = 9;
/** The side of the volume whose every cell is tested, and how many rays that is tried on. */
const VOLUME = 64;
const SLOW_RAYS = 20;

function raysIn(world: World): ThreeRay[] {
  const random = seededRandom(SEED);
  const eyes = Array.from({ length: EYES }, () =>
    new Vector3().copy(groundAt(world, 20 * random() - 10, 20 * random() - 10)),
  );
  return Array.from({ length: RAYS }, (_, i) => {
    const direction = new Vector3().setFromSphericalCoords(1, Math.acos(0.1 - 0.8 * random()), 2 * Math.PI * random());
    return new ThreeRay(new Vector3(0, EYE_HEIGHT, 0).add(eyes[i % EYES]), direction);
  });
}

function geometryOf(chunks: Chunk[]): BufferGeometry {
  const [positions, indices]: number[][] = [[], []];
  for (const { origin, ...chunk } of chunks) {
    for (const index of chunk.indices) indices.push(positions.length / 3 + index);
    for (const [i, value] of chunk.positions.entries()) positions.push(value + [origin.x, origin.y, origin.z][i % 3]);
  }
  return new BufferGeometry()
    .setAttribute('position', new BufferAttribute(Float32Array.from(positions), 3))
    .setIndex(indices);
}

/** The nearest solid cell on the ray, by a slab test of each. */
function testEveryCell(solids: Uint8Array, { origin, direction }: Ray): number {
  const [perX, perY, perZ] = [1 / direction.x, 1 / direction.y, 1 / direction.z];
  let nearest = Infinity;
  for (let i = 0; i < solids.length; i++) {
    if (!solids[i]) continue;
    const x = ((i % VOLUME) - VOLUME / 2 - origin.x) * perX;
    const y = ((((i / VOLUME) | 0) % VOLUME) - VOLUME / 2 - origin.y) * perY;
    const z = (((i / VOLUME ** 2) | 0) - VOLUME / 2 - origin.z) * perZ;
    const enter = Math.max(Math.min(x, x + perX), Math.min(y, y + perY), Math.min(z, z + perZ), 0);
    if (enter < nearest && enter <= Math.min(Math.max(x, x + perX), Math.max(y, y + perY), Math.max(z, z + perZ)))
      nearest = enter;
  }
  return nearest;
}

export async function raycastRows(): Promise<Row[]> {
  const world = await createWorld({ seed: SEED, terrain: testField, workers: 0 });
  const rays = raysIn(world);
  const options = { maxDistance: REACH };
  const totals = { karst: 0, peer: 0 };
  const karst = (): number =>
    timed(() => {
      totals.karst = 0;
      for (const ray of rays) totals.karst += world.raycast(ray, options)?.distance ?? REACH;
    }) / RAYS;
  const cold = karst();

  world.addViewer({ position: groundAt(world, 0, 0), viewDistance: VIEW, detailDistance: VIEW });
  await world.idle();
  const geometry = geometryOf([...world.chunks()]);
  const start = performance.now();
  const tree = new MeshBVH(geometry, { strategy: SAH });
  const building = performance.now() - start;
  const peer = (): number =>
    timed(() => {
      totals.peer = 0;
      for (const ray of rays) totals.peer += tree.raycastFirst(ray, FrontSide, 0, REACH)?.distance ?? REACH;
    }) / RAYS;
  const triangles = (geometry.index?.count ?? 0) / 3;
  const warm = await race(
    `A ray from eye level, warm, against three-mesh-bvh on ${triangles} triangles`,
    1,
    ROUNDS,
    karst,
    peer,
  );
  checkSameWork('metres', totals.karst, totals.peer, 0.01);

  const solids = Uint8Array.from({ length: VOLUME ** 3 }, (_, i) => {
    const [x, y, z] = [1, VOLUME, VOLUME ** 2].map((stride) => (Math.floor(i / stride) % VOLUME) - VOLUME / 2);
    return Number(world.densityAt({ x, y, z }) < 0);
  });
  const everyCell = (): number =>
    timed(() => rays.slice(0, SLOW_RAYS).map((ray) => testEveryCell(solids, ray))) / SLOW_RAYS;
  const slow = await race('The same, against testing every cell of 64³', 100, 3, karst, everyCell);
  await world.dispose();
  const first = {
    measure: `The first ${RAYS} rays, cold`,
    karst: duration(cold * RAYS),
    peer: `${duration(building)} to build`,
  };
  return [warm, slow, first];
}
