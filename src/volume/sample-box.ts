/** The lowest sample of a cube, and its side. */
export type Cube = readonly [x: number, y: number, z: number, side: number];

export function childCube([x, y, z, side]: Cube, octant: number): Cube {
  const half = side >> 1;
  return [x + (octant & 1) * half, y + ((octant >> 1) & 1) * half, z + (octant >> 2) * half, half];
}
