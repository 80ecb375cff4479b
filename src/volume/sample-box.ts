// Boxes and cubes of samples, in whole voxels.

import type { Box } from '../base/maths/box.js';
import { type Vec3, vec3 } from '../base/maths/vector.js';

/** The samples from `min` to `max`, both included. */
export interface SampleBox {
  minX: number;
  minY: number;
  minZ: number;
  maxX: number;
  maxY: number;
  maxZ: number;
}

/** The lowest sample of a cube, and its side. */
export type Cube = readonly [x: number, y: number, z: number, side: number];

export function childCube([x, y, z, side]: Cube, octant: number): Cube {
  const half = side >> 1;
  return [x + (octant & 1) * half, y + ((octant >> 1) & 1) * half, z + (octant >> 2) * half, half];
}

/** The steps from a sample to the six beside it. */
export const NEIGHBOURS = [0, 1, 2].flatMap((axis) =>
  [-1, 1].map((by) => [0, 1, 2].map((each) => (each === axis ? by : 0))),
);

export function cubeBox(x: number, y: number, z: number, side: number, margin = 0): SampleBox {
  const reach = side - 1 + margin;
  return { minX: x - margin, minY: y - margin, minZ: z - margin, maxX: x + reach, maxY: y + reach, maxZ: z + reach };
}

/** The samples of the block at that corner for which these bits are set on each axis. */
export function boxOfBits(x: number, y: number, z: number, xs: number, ys: number, zs: number): SampleBox {
  const highest = (bits: number): number => 31 - Math.clz32(bits);
  const [minX, minY, minZ] = [x + highest(xs & -xs), y + highest(ys & -ys), z + highest(zs & -zs)];
  return { minX, minY, minZ, maxX: x + highest(xs), maxY: y + highest(ys), maxZ: z + highest(zs) };
}

export function grown({ minX, minY, minZ, maxX, maxY, maxZ }: SampleBox, by: number): SampleBox {
  return { minX: minX - by, minY: minY - by, minZ: minZ - by, maxX: maxX + by, maxY: maxY + by, maxZ: maxZ + by };
}

export function intersection(a: SampleBox, b: SampleBox): SampleBox {
  return {
    minX: Math.max(a.minX, b.minX),
    minY: Math.max(a.minY, b.minY),
    minZ: Math.max(a.minZ, b.minZ),
    maxX: Math.min(a.maxX, b.maxX),
    maxY: Math.min(a.maxY, b.maxY),
    maxZ: Math.min(a.maxZ, b.maxZ),
  };
}

export function enclosing(a: SampleBox, b: SampleBox): SampleBox {
  return {
    minX: Math.min(a.minX, b.minX),
    minY: Math.min(a.minY, b.minY),
    minZ: Math.min(a.minZ, b.minZ),
    maxX: Math.max(a.maxX, b.maxX),
    maxY: Math.max(a.maxY, b.maxY),
    maxZ: Math.max(a.maxZ, b.maxZ),
  };
}

export const sampleCount = (box: SampleBox): number =>
  (box.maxX - box.minX + 1) * (box.maxY - box.minY + 1) * (box.maxZ - box.minZ + 1);

export function overlaps(box: SampleBox, x: number, y: number, z: number, side: number): boolean {
  return (
    x <= box.maxX && x + side > box.minX && y <= box.maxY && y + side > box.minY && z <= box.maxZ && z + side > box.minZ
  );
}

/** The samples around some points. The points and the margin are in voxels. */
export function boxAround(points: readonly Vec3[], margin: number): SampleBox {
  const along = (['x', 'y', 'z'] as const).map((axis) => points.map((point) => point[axis]));
  const [minX, minY, minZ] = along.map((values) => Math.floor(Math.min(...values) - margin));
  const [maxX, maxY, maxZ] = along.map((values) => Math.ceil(Math.max(...values) + margin));
  return { minX, minY, minZ, maxX, maxY, maxZ };
}

export const shareSamples = (a: SampleBox, b: SampleBox): boolean =>
  a.minX <= b.maxX && a.maxX >= b.minX && a.minY <= b.maxY && a.maxY >= b.minY && a.minZ <= b.maxZ && a.maxZ >= b.minZ;

/** Whether every sample of `inner` is in `outer`. */
export function containsSamples(outer: SampleBox, inner: SampleBox): boolean {
  const fromMin = outer.minX <= inner.minX && outer.minY <= inner.minY && outer.minZ <= inner.minZ;
  return fromMin && outer.maxX >= inner.maxX && outer.maxY >= inner.maxY && outer.maxZ >= inner.maxZ;
}

/** The cells around a box of samples, in metres. The surface can move anywhere in them when those samples change. */
export function cellsAround({ minX, minY, minZ, maxX, maxY, maxZ }: SampleBox, voxelSize: number): Box {
  return {
    min: vec3((minX - 1) * voxelSize, (minY - 1) * voxelSize, (minZ - 1) * voxelSize),
    max: vec3((maxX + 1) * voxelSize, (maxY + 1) * voxelSize, (maxZ + 1) * voxelSize),
  };
}

/** Whether two cubes overlap. */
export const meetsCube = (x: number, y: number, z: number, side: number, other: Cube): boolean =>
  overlaps(cubeBox(...other), x, y, z, side);
