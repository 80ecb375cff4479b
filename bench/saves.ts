// A mine of 10,000 digs: the size of its save, and opening that against digging it again.
import { createWorld, type Edit, type Vec3, type World } from 'karst';
import { duration, type Row, SEED } from './measure.js';
import { testField } from './scenes.js';

const TUNNELS = 50;
const DIGS_PER_TUNNEL = 200;
const RADIUS = 3;
const MAX_MEGABYTES = 5;
const MIN_SPEED_UP = 10;

/** Winding tunnels, far enough apart that none meets another. Each dig is a radius on from the last, as a player's is. */
function mine(): Edit[] {
  return Array.from({ length: TUNNELS }, (_, tunnel) => {
    let center: Vec3 = { x: 1500 * tunnel + 0.37, y: -90, z: 0 };
    return Array.from({ length: DIGS_PER_TUNNEL }, (_, step): Edit => {
      const [heading, pitch] = [2.4 * tunnel + Math.sin(step / 11), 0.3 * Math.sin(step / 7 + tunnel)];
      const [level, rise] = [RADIUS * Math.cos(pitch), RADIUS * Math.sin(pitch)];
      center = { x: center.x + level * Math.cos(heading), y: center.y + rise, z: center.z + level * Math.sin(heading) };
      return { type: 'dig', shape: { type: 'sphere', center, radius: RADIUS } };
    });
  }).flat();
}

async function timeToMake(make: () => Promise<World>): Promise<[World, number]> {
  const start = performance.now();
  return [await make(), performance.now() - start];
}

export async function savesRows(): Promise<Row[]> {
  const edits = mine();
  // As one array and with no history, which is the quickest way to replay.
  const [dug, replaying] = await timeToMake(async () => {
    const world = await createWorld({ seed: SEED, terrain: testField, undoMemory: 0 });
    await world.edit(edits);
    return world;
  });
  const snapshot = await dug.save();
  const [opened, opening] = await timeToMake(() => createWorld({ snapshot }));
  if ((await opened.checksum()) !== (await dug.checksum())) throw new Error('The save holds another world.');
  await Promise.all([dug.dispose(), opened.dispose()]);
  const [megabytes, ratio] = [snapshot.length / 1e6, replaying / opening];
  return [
    {
      measure: 'Save of 10,000 digs of radius 3 along tunnels',
      karst: `${megabytes.toFixed(2)} MB`,
      target: `at most ${MAX_MEGABYTES} MB`,
      met: megabytes <= MAX_MEGABYTES,
    },
    {
      measure: 'Opening that save',
      karst: duration(opening),
      peer: `${duration(replaying)} to replay the digs`,
      result: `${ratio.toFixed(1)}×`,
      target: `${MIN_SPEED_UP}×`,
      met: ratio >= MIN_SPEED_UP,
    },
  ];
}
