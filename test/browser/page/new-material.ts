import { field } from 'karst';
import { at, onStage, sphere } from './stage.js';

const ROCK = { name: 'rock', color: 0x20a020 };

/** Green ground. Then red ground, before and after it is remeshed, the second time with a blue ball. */
export function drawNewMaterial(options) {
  const terrain = { density: field.y, materials: [ROCK] };
  const stage = { ...options, triplanar: true, terrain, view: { viewDistance: 48 } };
  return onStage(stage, async ({ world, render, settle, look }) => {
    look(at(0, 8, 8), at(0, 1, 0));
    const before = await settle();
    await world.setMaterials([
      { ...ROCK, color: 0xa02020 },
      { name: 'crystal', color: 0x2020c0 },
    ]);
    const meanwhile = render();
    await world.edit({ type: 'build', shape: sphere(at(0, 1, 0), 3), material: 1 });
    return [before, meanwhile, await settle()];
  });
}
