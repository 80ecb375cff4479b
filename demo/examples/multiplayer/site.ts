// Only the server needs this: clients get the terrain in the snapshot.
import { field, type Terrain, type Vec3 } from 'karst';

const { add, select, simplex2, sub, y } = field;
const density = sub(y, simplex2({ wavelength: 90, amplitude: 4, octaves: 3 }));

/** Grass on soil on rock. */
export const TERRAIN: Terrain = { density, material: select(add(density, 6), 0, select(add(density, 1), 3, 1)) };
export const SPAWN: Vec3 = { x: 0, y: 18, z: 26 };
