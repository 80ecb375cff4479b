import { Box3, BufferAttribute, BufferGeometry, Sphere, type TypedArray, Vector3 } from 'three';
import type { Vec3 } from '../core/geometry.js';
import type { Chunk } from '../mesh/chunk.js';

/** three takes vertex colours as linear, where 8 bits would band the dark ones. */
const SRGB_TO_LINEAR = Uint16Array.from({ length: 256 }, (_, byte) => {
  const value = byte / 255;
  return Math.round(65535 * (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
});

type ChunkContent = Omit<Chunk, 'id' | 'lod' | 'size'>;

export const vertexCountOf = (chunk: ChunkContent): number => chunk.positions.length / 3;

/** A BatchedMesh copies indices one by one. three's own accessors meet every kind of array, which makes them slow. */
export class Indices extends BufferAttribute {
  constructor(array: TypedArray) {
    super(array, 1);
  }

  override getX(index: number): number {
    return this.array[index];
  }

  override setX(index: number, value: number): this {
    this.array[index] = value;
    return this;
  }
}

/** One chunk at a time, in the form that a BatchedMesh copies from. Its arrays are reused. */
export class ChunkGeometry extends BufferGeometry {
  /** What the positions are measured from: the chunk's origin, rounded to the grid. */
  readonly origin = new Vector3();
  vertexCount = 0;
  indexCount = 0;
  override boundingBox = new Box3();
  override boundingSphere = new Sphere();
  private positions = new Float32Array(0);
  private colors = new Uint16Array(0);
  private materials = new Float32Array(0);

  /** `grid` is a power of two, in metres. */
  constructor(private readonly grid: number) {
    super();
  }

  load(chunk: ChunkContent): this {
    const count = vertexCountOf(chunk);
    this.vertexCount = count;
    this.indexCount = chunk.indices.length;
    if (this.materials.length < count) {
      this.positions = new Float32Array(count * 6);
      this.colors = new Uint16Array(count * 8);
      this.materials = new Float32Array(count * 2);
    }
    this.loadPositions(chunk.positions, chunk.origin);
    this.loadColors(chunk.colors);
    this.materials.set(chunk.materials);

    this.setAttribute('position', new BufferAttribute(this.positions.subarray(0, count * 3), 3));
    this.setAttribute('normal', new BufferAttribute(chunk.normals, 3));
    this.setAttribute('color', new BufferAttribute(this.colors.subarray(0, count * 4), 4, true));
    this.setAttribute('materialIndex', new BufferAttribute(this.materials.subarray(0, count), 1));
    this.setAttribute('shading', new BufferAttribute(chunk.shading, 4, true));
    this.setIndex(new Indices(chunk.indices));
    this.boundingBox.setFromArray(this.positions.subarray(0, count * 3));
    this.boundingBox.getBoundingSphere(this.boundingSphere);
    return this;
  }

  /**
   * Moves the origin's fine bits into the positions. What is left fits a float32 at any distance from the camera, so
   * the GPU rounds origin + position only once, and two chunks get the same bits for a vertex that they share.
   */
  private loadPositions(source: Float32Array, origin: Vec3): void {
    const { positions, grid } = this;
    this.origin.copy(origin).divideScalar(grid).round().multiplyScalar(grid);
    const restX = origin.x - this.origin.x;
    const restY = origin.y - this.origin.y;
    const restZ = origin.z - this.origin.z;
    for (let i = 0; i < source.length; i += 3) {
      positions[i] = source[i] + restX;
      positions[i + 1] = source[i + 1] + restY;
      positions[i + 2] = source[i + 2] + restZ;
    }
  }

  private loadColors(source: Uint8Array): void {
    const { colors } = this;
    for (let i = 0; i < source.length; i += 4) {
      colors[i] = SRGB_TO_LINEAR[source[i]];
      colors[i + 1] = SRGB_TO_LINEAR[source[i + 1]];
      colors[i + 2] = SRGB_TO_LINEAR[source[i + 2]];
      colors[i + 3] = source[i + 3] * 257;
    }
  }
}
