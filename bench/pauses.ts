// Large calls: how long a huge dig takes, and the longest that any of them holds the calling thread.
import { createWorld, type Edit, type Field, field, terrains, type World } from 'karst';
import { FROZEN_TERRAINS } from './frozen/terrains.js';
import { duration, type Row, SEED } from './measure.js';
import { testField, withRoad } from './scenes.js';

export const LONGEST_MILLISECONDS = 16;
const DIG_RADIUS = 512;
/** The road then has nearly as many steps as a field may. */
const ROAD_SEGMENTS = 800;
const MAP_SIDE = 4097;

/** The longest gap between two turns of the event loop, during a call. */
export async function longestPause(call: () => Promise<unknown>): Promise<number> {
  let [last, longest] = [performance.now(), 0];
  const tick = (): void => {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  };
  const ticking = setInterval(tick, 1);
  await call();
  tick();
  clearInterval(ticking);
  return longest;
}

async function heldRow(measure: string, call: () => Promise<unknown>): Promise<Row> {
  const start = performance.now();
  const longest = await longestPause(call);
  return {
    measure,
    karst: duration(performance.now() - start),
    result: `holds the thread for ${duration(longest)}`,
    target: `at most ${LONGEST_MILLISECONDS} ms`,
    met: longest <= LONGEST_MILLISECONDS,
  };
}

export async function hugeDigRows(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const more of [{}, { power: 2 }, { power: 4 }, { detach: true }]) {
    const world = await createWorld({ seed: SEED, terrain: FROZEN_TERRAINS.alpine });
    const shape = { type: 'sphere', center: { x: 0, y: 0, z: 0 }, radius: DIG_RADIUS } as const;
    const dig: Edit = { type: 'dig', shape, ...more };
    const how = Object.entries(more).map(([name, value]) => `, \`${name}: ${value}\``);
    rows.push(await heldRow(`A dig of radius ${DIG_RADIUS} in alpine${how}`, () => world.edit(dig)));
    await world.dispose();
  }
  return rows;
}

export async function pausesRows(): Promise<Row[]> {
  const worlds: World[] = [];
  const create = (density: Field) => async () => worlds.push(await createWorld({ seed: SEED, terrain: { density } }));
  const heights = Float32Array.from({ length: MAP_SIDE ** 2 }, (_, i) => 90 * Math.sin((i % MAP_SIDE) / 70 + i / 3e5));
  const map = field.sub(field.y, field.heightmap({ heights, width: MAP_SIDE, depth: MAP_SIDE, spacing: 2 }));
  // The first world also compiles the kernels.
  await create(terrains.flat().density)();
  const rows = [
    await heldRow(
      `\`createWorld\` with a road of ${ROAD_SEGMENTS} segments`,
      create(withRoad(testField.density, ROAD_SEGMENTS)),
    ),
    await heldRow(`\`createWorld\` with a heightmap of ${MAP_SIDE}²`, create(map)),
    await heldRow('Its first `save()`', () => worlds[2].save()),
  ];
  await Promise.all(worlds.map((world) => world.dispose()));
  return rows;
}
