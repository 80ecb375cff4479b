// A teapot at resolution 64, blasted again and again until it is 200 pieces. Each step is timed in two parts, so that
// Rapier alone is measured on the very same bodies, colliders and contacts.
import { basename } from 'node:path';
import RAPIER from '@dimforge/rapier3d-compat';
import { createWorld, field, type VoxelModel } from 'karst';
import { createDestruction, createPhysics } from 'karst/rapier';
import { loadMesh, voxelize } from 'karst/voxelize';
import { TeapotGeometry } from 'three/addons/geometries/TeapotGeometry.js';
import { commandLine } from './arguments.js';
import { duration, type Row, SEED, timed } from './measure.js';

const RESOLUTION = 64;
/** In metres. */
const VOXEL_SIZE = 0.25;
const BLAST_RADIUS = 2.5;
const PIECES = 200;
/** The blasts that are timed once there are `PIECES` pieces. */
const BLASTS = 10;
const STEPS_A_BLAST = 30;
const MAX_BLASTS = 200;
const LIMIT = 1.5;

export async function teapot(): Promise<{ name: string; model: VoxelModel }> {
  const options = { resolution: RESOLUTION };
  const file = commandLine().meshFiles.teapot;
  if (file) return { name: basename(file), model: await voxelize(await loadMesh(file), options) };
  const { attributes, index } = new TeapotGeometry();
  const mesh = { positions: new Float32Array(attributes.position.array), indices: new Uint32Array(index?.array ?? []) };
  return { name: "three's teapot", model: await voxelize(mesh, options) };
}

export async function teapotRows(): Promise<Row[]> {
  await RAPIER.init();
  const { name, model } = await teapot();
  const terrain = { density: field.y, materials: [{ name: 'clay', color: 0xaa7744 }] };
  const world = await createWorld({ seed: SEED, terrain, voxelSize: VOXEL_SIZE });
  const rapierWorld = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
  const physics = createPhysics(world, RAPIER, rapierWorld);
  // No piece merges, so that they add up.
  const destruction = createDestruction(physics, { maxPieces: 4096, restTime: Infinity });
  const scale = VOXEL_SIZE / model.voxelSize;
  const { home } = await destruction.drop(model, {
    position: { x: 0, y: 0.5 - scale * model.bounds.min.y, z: 0 },
    scale,
  });

  const total = { karst: 0, rapier: 0, wall: 0, steps: 0, pieces: 0, awake: 0 };
  for (let blast = 0; total.steps < BLASTS * STEPS_A_BLAST; blast++) {
    if (blast === MAX_BLASTS) throw new Error(`${MAX_BLASTS} blasts did not make ${PIECES} pieces of the teapot.`);
    const shards = [...destruction.pieces()].filter((piece) => piece.home.x === home.x && piece.home.y === home.y);
    const isMeasured = total.steps > 0 || shards.length >= PIECES;
    const largest = shards.reduce((most, piece) => (piece.volume > most.volume ? piece : most));
    const start = performance.now();
    await destruction.explode({ position: largest.body.translation(), radius: BLAST_RADIUS });
    for (let step = 0; step < STEPS_A_BLAST; step++) {
      const karst = timed(() => physics.update());
      const rapier = timed(() => rapierWorld.step());
      // As between frames: the workers' answers come in.
      await new Promise(setImmediate);
      if (!isMeasured) continue;
      total.karst += karst;
      total.rapier += rapier;
      total.steps++;
      total.pieces += rapierWorld.bodies.len();
      rapierWorld.forEachActiveRigidBody(() => total.awake++);
    }
    if (isMeasured) total.wall += performance.now() - start;
  }
  physics.dispose();
  rapierWorld.free();
  await world.dispose();

  const { karst, rapier, wall, steps } = total;
  const [pieces, awake] = [total.pieces, total.awake].map((count) => Math.round(count / steps));
  const ratio = (karst + rapier) / rapier;
  return [
    {
      measure: `${name} at resolution ${RESOLUTION}, in ${pieces} pieces, ${awake} awake: update and step, mean`,
      karst: duration((karst + rapier) / steps),
      peer: `${duration(rapier / steps)} in Rapier alone`,
      result: `${ratio.toFixed(2)}×`,
      target: `at most ${LIMIT}×`,
      met: ratio <= LIMIT,
    },
    {
      measure: `The same, with a blast every ${STEPS_A_BLAST} steps and the wait for its fragments`,
      karst: `${Math.round((1000 * steps) / wall)} steps a second`,
      peer: '4 FPS, published by Knight (2025), with drawing and on other hardware',
    },
  ];
}
