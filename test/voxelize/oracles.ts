// Slow and plain answers, which share no code with the voxelizer, and ways to read a model.
import { Triangle, Vector3 } from 'three';
import type { Fill, TriangleMesh } from '../../src/import/types.js';
import { buildModel } from '../../src/import/voxelizer/build-model.js';
import { checkPaint } from '../../src/import/voxelizer/check-paint.js';
import { loadKernel } from '../../src/import/voxelizer/load-kernel.js';
import { DISTANCE_SCALE } from '../../src/volume/block.js';
import type { ModelData } from '../../src/volume/model/model.js';
import { orAir } from '../../src/volume/model/samples.js';
import { OctreeReader } from '../../src/volume/octree.js';
import { facesOf, type Mesh, type Point, pointsOf } from '../support/meshes.js';

await loadKernel();

/** Voxelizes on this thread. */
export function build(mesh: TriangleMesh, resolution: number, fill: Fill = 'solid'): ModelData {
  const steps = buildModel({ ...mesh, resolution, fill, paint: checkPaint(mesh) });
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

export function trianglesOf(mesh: Mesh): Triangle[] {
  const points = pointsOf(mesh).map((point) => new Vector3(...point));
  return facesOf(mesh).map(([a, b, c]) => new Triangle(points[a], points[b], points[c]));
}

export function distanceTo(triangles: Triangle[], point: Point): number {
  const [from, nearest] = [new Vector3(...point), new Vector3()];
  return Math.min(...triangles.map((triangle) => triangle.closestPointToPoint(from, nearest).distanceTo(from)));
}

const [a, b, c, scratch] = [new Vector3(), new Vector3(), new Vector3(), new Vector3()];

export function windingNumber(triangles: Triangle[], point: Point): number {
  const from = new Vector3(...point);
  let sum = 0;
  for (const triangle of triangles) {
    a.subVectors(triangle.a, from).normalize();
    b.subVectors(triangle.b, from).normalize();
    c.subVectors(triangle.c, from).normalize();
    sum += Math.atan2(a.dot(scratch.crossVectors(b, c)), 1 + a.dot(b) + b.dot(c) + c.dot(a));
  }
  return sum / (2 * Math.PI);
}

export function signedDistance(mesh: Mesh) {
  const triangles = trianglesOf(mesh);
  return (point: Point) => distanceTo(triangles, point) * (windingNumber(triangles, point) > 0.5 ? -1 : 1);
}

export interface Sample {
  cell: Point;
  point: Point;
  /** In voxels. */
  distance: number;
}

/** Every sample up to four voxels beyond the model's bounds. */
export function samplesOf({ blocks, origin, bounds, voxelSize }: ModelData): Sample[] {
  const reader = new OctreeReader(blocks);
  const [endX, endY, endZ] = (['x', 'y', 'z'] as const).map(
    (axis) => (bounds.max[axis] - origin[axis]) / voxelSize + 4,
  );
  const samples: Sample[] = [];
  for (let z = 0; z < endZ; z++) {
    for (let y = 0; y < endY; y++) {
      for (let x = 0; x < endX; x++) {
        const point: Point = [origin.x + x * voxelSize, origin.y + y * voxelSize, origin.z + z * voxelSize];
        samples.push({ cell: [x, y, z], point, distance: orAir(reader.distance(x, y, z)) / DISTANCE_SCALE });
      }
    }
  }
  return samples;
}

/** The largest difference, in voxels, between stored distances and `exact` ones, which are in the mesh's units. */
export function worstError(model: ModelData, exact: (point: Point) => number | null): number {
  return samplesOf(model).reduce((worst, { point, distance }) => {
    const truth = exact(point);
    if (truth === null) return worst;
    return Math.max(worst, Math.abs(distance - Math.max(-3, Math.min(3, truth / model.voxelSize))));
  }, 0);
}

/** How many solid parts there are, where samples are joined through their six neighbours. */
export function solidParts(model: ModelData): number {
  const solid = samplesOf(model).filter(({ distance }) => distance < 0);
  const left = new Set(solid.map(({ cell: [x, y, z] }) => x + y * 1024 + z * 1024 ** 2));
  let parts = 0;
  for (const seed of left) {
    parts++;
    left.delete(seed);
    const queue = [seed];
    for (const key of queue) {
      for (const step of [1, -1, 1024, -1024, 1024 ** 2, -(1024 ** 2)])
        if (left.delete(key + step)) queue.push(key + step);
    }
  }
  return parts;
}

export function boxDistance(min: Point, max: Point): (point: Point) => number {
  return (point) => {
    const beyond = point.map((part, axis) => Math.max(min[axis] - part, part - max[axis]));
    return Math.hypot(...beyond.map((part) => Math.max(part, 0))) + Math.min(Math.max(...beyond), 0);
  };
}
