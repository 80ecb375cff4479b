// The meshes of the voxelizer's benchmarks.
import { createRequire } from 'node:module';
import { basename, resolve } from 'node:path';
import { loadMesh, type TriangleMesh } from 'karst/voxelize';
import { commandLine } from './arguments.js';

export interface NamedMesh {
  /** Says which mesh it is, for the benchmark's row. */
  name: string;
  mesh: TriangleMesh;
}

/** The file given as `--bunny`, or a stand-in for the Stanford bunny, whose licence keeps it out of the repository. */
export async function benchBunny(): Promise<NamedMesh> {
  const file = commandLine().meshFiles.bunny;
  if (file) {
    const { positions, indices } = await loadMesh(file);
    return { name: basename(file), mesh: { positions, indices } };
  }
  return { name: 'npm bunny, subdivided', mesh: subdividedBunny(2) };
}

/** The closed bunny from npm, with 3,674 × 4^`times` triangles. */
export function subdividedBunny(times: number): TriangleMesh {
  const { positions, cells }: Record<string, number[][]> = createRequire(resolve('package.json'))('bunny');
  let mesh: TriangleMesh = { positions: new Float32Array(positions.flat()), indices: new Uint32Array(cells.flat()) };
  for (let round = 0; round < times; round++) mesh = subdivide(mesh);
  return mesh;
}

/** Cuts each triangle into four, at the middles of its edges. */
export function subdivide({ positions, indices }: TriangleMesh): TriangleMesh {
  const vertexCount = positions.length / 3;
  const points = new Float32Array(positions.length + indices.length * 3);
  points.set(positions);
  const middles = new Map<number, number>();
  const middleOf = (a: number, b: number): number => {
    const key = Math.min(a, b) * vertexCount + Math.max(a, b);
    const vertex = middles.get(key) ?? vertexCount + middles.size;
    middles.set(key, vertex);
    for (let axis = 0; axis < 3; axis++) {
      points[vertex * 3 + axis] = (positions[a * 3 + axis] + positions[b * 3 + axis]) / 2;
    }
    return vertex;
  };
  const quarters = new Uint32Array(indices.length * 4);
  for (let at = 0; at < indices.length; at += 3) {
    const [a, b, c] = indices.subarray(at, at + 3);
    const [ab, bc, ca] = [middleOf(a, b), middleOf(b, c), middleOf(c, a)];
    quarters.set([a, ab, ca, ab, b, bc, ca, bc, c, ab, bc, ca], at * 4);
  }
  return { positions: points.slice(0, (vertexCount + middles.size) * 3), indices: quarters };
}
