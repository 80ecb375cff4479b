export interface TriangleMesh {
  /** x, y and z of each vertex, in the units and axes of the source. */
  positions: Float32Array;
  /** Three vertices for each triangle, counter-clockwise as seen from outside. */
  indices: Uint32Array;
  /**
   * `positions` before rounding, present when the mesh is too far from the origin for 32 bits to hold its shape.
   * It is ignored once `positions` has been changed.
   */
  precisePositions?: Float64Array;
}

/** In Node a string is a path; in a browser, a URL. */
export type Source = string | URL | Blob | Uint8Array;

export interface LoadOptions {
  /** What error messages call the file. Default: its path, URL or file name. */
  name?: string;
  /** Reads a companion file. The shape of an OBJ needs none. */
  resolve?: (path: string) => Promise<Uint8Array>;
  signal?: AbortSignal;
}

export interface VoxelizeOptions {
  /** Voxels along the longest side. Time and memory grow with its square. Default 64. */
  resolution?: number;
  fill?: 'solid';
  /** Called with rising values, the last of which is 1. */
  onProgress?: (fraction: number) => void;
  signal?: AbortSignal;
}
