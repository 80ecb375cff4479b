import { NO_COLOR } from '../../volume/block.js';
import type { ModelData } from '../../volume/model/model.js';
import { hasColors } from '../../volume/model/samples.js';
import type { TriangleMesh } from '../types.js';

/** Gathers a mesh on a model's lattice, and gives it in the model's units. */
export class MeshBuilder {
  private readonly points: number[] = [];
  private readonly normals: number[] = [];
  private readonly colors: number[] = [];
  readonly indices: number[] = [];

  constructor(private readonly model: ModelData) {}

  /** `color` is 0xRRGGBB, with any higher bits. Returns the vertex's index. */
  addVertex(point: ArrayLike<number>, normal: ArrayLike<number>, color: number): number {
    const { origin, voxelSize } = this.model;
    this.points.push(origin.x + point[0] * voxelSize, origin.y + point[1] * voxelSize, origin.z + point[2] * voxelSize);
    this.normals.push(normal[0], normal[1], normal[2]);
    return this.colors.push(color) - 1;
  }

  finish(): TriangleMesh {
    const mesh: TriangleMesh = {
      positions: new Float32Array(this.points),
      normals: new Float32Array(this.normals),
      indices: new Uint32Array(this.indices),
    };
    if (!hasColors(this.model.blocks)) return mesh;
    const rgba = new DataView(new ArrayBuffer(this.colors.length * 4));
    for (const [i, color] of this.colors.entries()) rgba.setInt32(4 * i, color === NO_COLOR ? -1 : (color << 8) | 255);
    return { ...mesh, colors: new Uint8Array(rgba.buffer) };
  }
}
