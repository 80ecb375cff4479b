// Reads a model's voxels back, a layer at a time, from the faces of its blocky mesh.
import { Box3, type BufferGeometry, Vector3 } from 'three/webgpu';

/** A surface voxel is a solid one with air on at least one of its six sides. */
export type VoxelKind = 'surface' | 'inner';

/** Voxels of one kind in a row. `u` counts along the axis after the layer's own, and `v` along the one after that. */
export interface VoxelRun {
  kind: VoxelKind;
  u: number;
  v: number;
  length: number;
}

export class Layers {
  /** Voxels along x, y and z. */
  readonly counts: number[];
  /** The mesh, moved so that voxel (i, j, k) lies between the corners (i, j, k) and (i + 1, j + 1, k + 1). */
  readonly geometry: BufferGeometry;
  /** Where the corner (0, 0, 0) was before that. */
  readonly origin: Vector3;

  /** Takes over a blocky mesh that is measured in voxels. */
  constructor(geometry: BufferGeometry) {
    const positions = geometry.attributes.position.array;
    const { min, max } = new Box3().setFromArray(positions);
    const low = min.toArray();
    for (let i = 0; i < positions.length; i++) positions[i] = Math.round(positions[i] - low[i % 3]);
    this.counts = new Vector3().subVectors(max, min).round().toArray();
    this.geometry = geometry;
    this.origin = min;
  }

  runsOf(axis: number, layer: number): VoxelRun[] {
    const [width, height] = this.sidesOf(axis);
    const [below, here, above] = [layer - 1, layer, layer + 1].map((each) => this.solidIn(axis, each));
    const runs: VoxelRun[] = [];
    for (let v = 0; v < height; v++) {
      for (let u = 0; u < width; u++) {
        const i = v * width + u;
        if (!here[i]) continue;
        const onRim = u === 0 || v === 0 || u === width - 1 || v === height - 1;
        const enclosed = !onRim && here[i - 1] && here[i + 1] && here[i - width] && here[i + width];
        const kind = enclosed && below[i] && above[i] ? 'inner' : 'surface';
        const last = runs.at(-1);
        if (last?.kind === kind && last.v === v && last.u + last.length === u) last.length++;
        else runs.push({ kind, u, v, length: 1 });
      }
    }
    return runs;
  }

  private sidesOf(axis: number): number[] {
    return [this.counts[(axis + 1) % 3], this.counts[(axis + 2) % 3]];
  }

  /** Not zero where a line along the axis has entered the solid more often than it has left, on reaching the layer. */
  private solidIn(axis: number, layer: number): Int8Array {
    const [width, height] = this.sidesOf(axis);
    const solid = new Int8Array(width * height);
    const { position, normal } = this.geometry.attributes;
    const indices = this.geometry.index?.array ?? [];
    const span = (first: number, along: number): number[] => {
      const values = [0, 1, 2].map((corner) => position.array[3 * indices[first + corner] + (along % 3)]);
      return [Math.min(...values), Math.max(...values)];
    };
    for (let first = 0; first < indices.length; first += 3) {
      const facing = normal.array[3 * indices[first] + axis];
      if (facing === 0 || position.array[3 * indices[first] + axis] > layer) continue;
      // Both triangles of a rectangle span all of it, so it counts twice, which leaves zero as zero.
      const [[fromU, toU], [fromV, toV]] = [span(first, axis + 1), span(first, axis + 2)];
      for (let v = fromV; v < toV; v++) {
        for (let u = fromU; u < toU; u++) solid[v * width + u] -= facing;
      }
    }
    return solid;
  }
}
