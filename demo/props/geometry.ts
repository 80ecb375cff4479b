// Turns a model's mesh into three.js geometry.
import type { VoxelModel } from 'karst';
import type { TriangleMesh } from 'karst/voxelize';
import { BufferAttribute, BufferGeometry, Color, SRGBColorSpace, Vector3 } from 'three/webgpu';

const LINEAR_OF_SRGB = Array.from({ length: 256 }, (_, byte) => new Color().setRGB(byte / 255, 0, 0, SRGBColorSpace).r);

export const centerOf = ({ bounds }: VoxelModel): Vector3 => new Vector3().lerpVectors(bounds.min, bounds.max, 0.5);

/** A model's mesh in voxels from the middle of its bounds, so that neither its units nor its place strain the GPU. */
export function centeredGeometry(mesh: TriangleMesh, model: VoxelModel): BufferGeometry {
  const center = centerOf(model).toArray();
  const source = mesh.precisePositions ?? mesh.positions;
  const positions = new Float32Array(source.length).map((_, i) => (source[i] - center[i % 3]) / model.voxelSize);
  const geometry = new BufferGeometry()
    .setIndex(new BufferAttribute(mesh.indices, 1))
    .setAttribute('position', new BufferAttribute(positions, 3));
  const { normals, colors } = mesh;
  if (normals) geometry.setAttribute('normal', new BufferAttribute(normals, 3));
  if (colors) {
    const linear = positions.map((_, i) => LINEAR_OF_SRGB[colors[i + Math.floor(i / 3)]]);
    geometry.setAttribute('color', new BufferAttribute(linear, 3));
  }
  return geometry;
}
