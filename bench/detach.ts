// What `detach` adds to a dig, from the call to the result. On the calling thread, so that no message time hides it.
import { createWorld, type Edit, type EditResult, type Field, field, type Vec3, type World } from 'karst';
import { checkSameWork, duration, groundAt, type Row, SEED } from './measure.js';
import { testField } from './scenes.js';

const WARM_UP = 10;
const at = (x: number, y: number, z: number): Vec3 => ({ x, y, z });
const dig = (center: Vec3, radius: number, detach: boolean): Edit => ({
  type: 'dig',
  shape: { type: 'sphere', center, radius },
  detach,
});
const sum = (values: number[]): number => values.reduce((a, b) => a + b);

const open = (density: Field): Promise<World> =>
  createWorld({ seed: SEED, workers: 0, terrain: { ...testField, density } });

/** Leaves the world as it was. */
async function timeDig(world: World, edit: Edit): Promise<{ time: number; result: EditResult }> {
  const start = performance.now();
  const result = await world.edit(edit);
  const time = performance.now() - start;
  await world.undo();
  return { time, result };
}

/** The same digs with and without `detach`, in turns. The mean counts the rare dig that needs a long search. */
async function againstPlain(measure: string, world: World, centers: Vec3[], limit: number): Promise<Row> {
  const [detaching, plain]: number[][] = [[], []];
  for (const [i, center] of centers.entries()) {
    const order = i % 2 ? [true, false] : [false, true];
    const digs = [await timeDig(world, dig(center, 4, order[0])), await timeDig(world, dig(center, 4, order[1]))];
    // The test field has crags. A dig that frees more than a crumb of one is not what this row measures.
    if (i < WARM_UP || digs.some(({ result }) => result.detached.some(({ model }) => model.volume > 8))) continue;
    for (const [turn, { time }] of digs.entries()) (order[turn] ? detaching : plain).push(time);
  }
  checkSameWork('digs', plain.length, centers.length - WARM_UP, 0.05);
  await world.dispose();
  const ratio = sum(detaching) / sum(plain);
  const [karst, peer] = [detaching, plain].map((times) => duration(sum(times) / times.length));
  const target = `at most ${limit}×`;
  return { measure, karst, peer: `${peer} plain`, result: `${ratio.toFixed(2)}×`, target, met: ratio <= limit };
}

async function openGroundRow(): Promise<Row> {
  const world = await open(testField.density);
  const centers = Array.from({ length: 400 }, (_, i) => groundAt(world, 37.3 * (i % 20), 41.7 * Math.floor(i / 20)));
  return againstPlain('A dig of radius 4 with `detach` in open ground, mean', world, centers, 1.5);
}

async function bridgeRow(): Promise<Row> {
  const banks = field.max(field.sub(testField.density, 30), field.sub(50, field.abs(field.x)));
  const deck = field.box({ center: at(0, 0, 0), size: at(120, 3, 5) });
  const world = await open(field.min(banks, field.add(testField.density, 80), deck));
  const centers = Array.from({ length: 81 }, (_, i) => at(i - 40, 0, 0));
  await world.edit(dig(centers[0], 4, false));
  if (world.overlaps({ type: 'box', center: centers[0], size: at(1, 20, 20) })) throw new Error('The bridge is uncut.');
  await world.undo();
  return againstPlain('The first cut through a 100 m bridge, mean', world, centers, 25);
}

/** Times the dig that frees a rough boulder from its post. The boulder has veins of a second material. */
async function freeBoulder(radius: number, rounds: number): Promise<{ time: number; triangles: number }> {
  const center = at(0, 1.2 * radius + 12, 0);
  const boulder = field.add(field.sphere({ center, radius }), field.simplex3({ wavelength: 24, amplitude: 2 }));
  const density = field.min(field.y, boulder, field.box({ center: at(0, 0, 0), size: at(3, 2 * center.y, 3) }));
  const material = field.select(field.simplex3({ wavelength: 12, salt: 1 }), 0, 1);
  const materials = ['rock', 'ore'].map((name) => ({ name, color: 0x808080 }));
  const world = await createWorld({ seed: SEED, workers: 0, terrain: { density, material, materials } });
  const times: number[] = [];
  for (let round = 0; round <= rounds; round++) {
    const { time, result } = await timeDig(world, dig(at(0, 5, 0), 4, true));
    checkSameWork('m³', result.detached[0].model.volume, (4 / 3) * Math.PI * radius ** 3, 0.1);
    if (round > 0) times.push(time);
  }
  world.addViewer({ position: center, viewDistance: 1.3 * radius, detailDistance: 1.3 * radius });
  await world.idle();
  const above = [...world.chunks()].filter(({ origin }) => origin.y >= 0);
  await world.dispose();
  return { time: sum(times) / rounds, triangles: sum(above.map(({ indices }) => indices.length / 3)) };
}

async function freeingRow(): Promise<Row> {
  // As much work in each mean, so that both pay for their share of garbage collection.
  const [large, small] = [await freeBoulder(24 * Math.sqrt(10), 4), await freeBoulder(24, 40)];
  const [ratio, surface] = [large.time / small.time, large.triangles / small.triangles];
  return {
    measure: 'Freeing a boulder 152 m across, mean',
    karst: duration(large.time),
    peer: `${duration(small.time)} for one of 48 m`,
    result: `${ratio.toFixed(1)}×`,
    target: `at most its surface, ${surface.toFixed(1)}×`,
    met: ratio <= surface,
  };
}

export const detachRows = async (): Promise<Row[]> => [await openGroundRow(), await bridgeRow(), await freeingRow()];
