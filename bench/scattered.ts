// Stores of many small digs, scattered over the test field.
import { createWorld, type Edit, type World } from 'karst';
import { fileStore } from 'karst/node';
import { groundAt, SEED } from './measure.js';
import { testField } from './scenes.js';

const RADIUS = 3;
/** In metres: the side of the square that each dig has to itself, on average. */
const SPACING = 50;
export const DIGS_PER_CALL = 100;

/** On a spiral, so that a larger world is a smaller one with more around it. */
export function placeOf(index: number): [x: number, z: number] {
  const [distance, turn] = [SPACING * Math.sqrt(index / Math.PI), 2.399963 * index];
  return [distance * Math.cos(turn), distance * Math.sin(turn)];
}

const digAt = (world: World, x: number, z: number): Edit => ({
  type: 'dig',
  shape: { type: 'sphere', center: groundAt(world, x, z), radius: RADIUS },
});

export async function grow(directory: string, from: number, to: number): Promise<void> {
  const world = await createWorld({ seed: SEED, terrain: testField, store: fileStore(directory), undoMemory: 0 });
  for (let first = from; first < to; first += DIGS_PER_CALL) {
    await world.edit(Array.from({ length: DIGS_PER_CALL }, (_, i) => digAt(world, ...placeOf(first + i))));
  }
  await world.dispose();
}
