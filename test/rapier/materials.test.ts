// Destruction after `setMaterials`.
import { field } from 'karst';
import { expect, test } from 'vitest';
import { at, dig, ORIGIN } from '../support/worlds.js';
import { CUBE, KEEP, MATERIALS, openWreck, sum } from './wreck.js';

const STEEL = { name: 'steel', color: 0x4060ff, hardness: 50 };
const colorOf = ({ mesh }) => Buffer.from(mesh.colors).readUIntBE(0, 3);
const density = ({ name }) => ({ clay: 1000, granite: 2000, steel: 8000 })[name];

test.each([0, 1])('with %i workers, pieces take on the colours, hardness and density', async (workers) => {
  const { world, destruction } = await openWreck(field.y, { ...KEEP, density }, { workers });
  const clay = await destruction.drop(CUBE, { position: at(20, 9, 0) });
  const dropping = destruction.drop(CUBE, { position: at(40, 9, 0) });
  await world.setMaterials([{ ...MATERIALS[0], color: 0x112233 }, MATERIALS[1], STEEL]);
  const steel = await destruction.drop(CUBE, { position: at(0, 9, 0), material: 2 });
  await destruction.idle();
  expect([clay, await dropping, steel].map(colorOf)).toEqual([0x112233, 0x112233, STEEL.color]);
  expect(steel.mass / steel.volume).toBeCloseTo(8000);
  const removedBy = async (power) => sum((await destruction.dig({ ...dig(at(2, 9, 0), 1.5), power })).removed);
  expect(await removedBy(49)).toBe(0);
  expect(await removedBy(50)).toBeGreaterThan(3);
});

test('an explosion right after the call makes the crater of the new hardness', async () => {
  const materials = MATERIALS.toReversed().concat(STEEL);
  const changed = await openWreck(field.y, KEEP);
  const granite = await openWreck(field.y, KEEP, { terrain: { density: field.y, materials } });
  changed.world.setMaterials(materials);
  const [found, wanted] = await Promise.all(
    [changed, granite].map(({ destruction }) => destruction.explode({ position: ORIGIN, radius: 6 })),
  );
  expect(found.edit.edits).toEqual(wanted.edit.edits);
});

test('a new material with no density is reported, and has the usual one', async () => {
  const { world, destruction, log } = await openWreck(field.y, { ...KEEP, density });
  await world.setMaterials([...MATERIALS, { ...STEEL, name: 'tin' }]);
  const { mass, volume } = await destruction.drop(CUBE, { position: at(0, 9, 0), material: 2 });
  expect(log.error.splice(0).map(({ message }) => message)).toEqual([expect.stringContaining('The density of tin')]);
  expect(mass / volume).toBeCloseTo(2500);
});
