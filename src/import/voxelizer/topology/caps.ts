// Closes the holes of a mesh with triangles, which are called caps.

/**
 * Triangles that close a mesh, given its rim as pairs of vertices. They may cut through the mesh and each other.
 * Each loop is halved again and again: unlike a fan, that leaves most triangles small and near the rim.
 */
export function capRim(rim: readonly number[], vertexCount: number): number[] {
  // The unused edges out of each vertex, as linked lists. A rim enters a vertex as often as it leaves.
  const firstOut = new Int32Array(vertexCount).fill(-1);
  const nextOut = new Int32Array(rim.length / 2);
  for (let edge = 0; edge < nextOut.length; edge++) {
    nextOut[edge] = firstOut[rim[edge * 2]];
    firstOut[rim[edge * 2]] = edge;
  }

  const caps: number[] = [];
  const path: number[] = [];
  const span = (first: number, last: number): void => {
    if (last - first < 2) return;
    const half = (first + last) >> 1;
    caps.push(path[last], path[half], path[first]);
    span(first, half);
    span(half, last);
  };
  const placeInPath = new Int32Array(vertexCount).fill(-1);
  for (let start = 0; start < vertexCount; start++) {
    for (let vertex = start; firstOut[vertex] >= 0; ) {
      const edge = firstOut[vertex];
      firstOut[vertex] = nextOut[edge];
      placeInPath[vertex] = path.push(vertex) - 1;
      vertex = rim[edge * 2 + 1];
      const loopStart = placeInPath[vertex];
      if (loopStart < 0) continue;
      span(loopStart, path.length - 1);
      for (const visited of path.splice(loopStart)) placeInPath[visited] = -1;
    }
  }
  return caps;
}
