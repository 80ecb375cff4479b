// What the version 2 fixtures were made from. Like those of version 1, they are never written again.
import { field } from 'karst';

const at = (x, y, z) => ({ x, y, z });
const ball = (center, radius) => ({ type: 'sphere', center, radius });
const { add, select, x, y } = field;

export const options = { terrain: { density: add(y, 0.9), material: select(add(x, -1.5), 4, 1) } };

/** A coat thinner than a voxel, a thin wall, a small pick, weak reshaping, and `power` on every type. */
export const edits = [
  { type: 'build', shape: { type: 'box', center: at(0, -2.3, 0), size: at(12, 4, 12) }, material: 3, power: 1 },
  { type: 'build', shape: { type: 'box', center: at(3, 2, 0.5), size: at(6, 6, 0.4) }, blend: 0.5, material: 2 },
  { type: 'dig', shape: ball(at(9.5, -0.9, 9.5), 0.3) },
  { type: 'dig', shape: ball(at(1, -4, -6), 4), power: 1 },
  { type: 'smooth', shape: ball(at(3, 3, 0), 4), strength: 0.01, power: 9 },
  { type: 'flatten', shape: ball(at(0, -1, 6), 4), point: at(0, -2, 6), normal: at(0, 1, 0), strength: 0.3, power: 1 },
  { type: 'paint', shape: ball(at(1, -1, 3), 2), material: 0, power: 1 },
];

export const everything = { type: 'dig', shape: ball(at(0, 0, 0), 16) };
