import { field } from 'karst';
import { at, onStage, sphere } from './stage.js';

/** The lowest half metre of a built ball, where it stands upright on level ground. */
export function drawFootOfBall(options) {
  const terrain = { density: field.add(field.y, 0.01), materials: [{ name: 'rock', color: 0x888078 }] };
  return onStage({ ...options, triplanar: true, terrain }, async ({ world, settle, look }) => {
    await world.edit({ type: 'build', shape: sphere(at(0.5, 1.3, 0), 3) });
    look(at(0.5, 0.2, 4.05), at(0.5, 0.2, 0));
    return settle();
  });
}
