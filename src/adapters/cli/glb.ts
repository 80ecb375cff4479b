// Writes a mesh as a binary glTF file, for `karst voxelize -o FILE.glb`.
import { Document, NodeIO, type TypedArray } from '@gltf-transform/core';
import { LINEAR } from '../../import/srgb.js';
import type { TriangleMesh } from '../../import/types.js';

/** glTF's vertex colours are linear, where 8 bits would band the dark ones. */
const toLinear16 = (byte: number): number => Math.round(65535 * LINEAR[byte]);

export function encodeGlb({ positions, normals, colors, indices }: TriangleMesh): Promise<Uint8Array> {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type: 'SCALAR' | 'VEC3' | 'VEC4', array: ArrayBufferView) =>
    document
      .createAccessor('', buffer)
      .setType(type)
      .setArray(array as TypedArray);
  const primitive = document
    .createPrimitive()
    .setMaterial(document.createMaterial().setMetallicFactor(0))
    .setIndices(accessor('SCALAR', indices))
    .setAttribute('POSITION', accessor('VEC3', positions));
  if (normals) primitive.setAttribute('NORMAL', accessor('VEC3', normals));
  if (colors)
    primitive.setAttribute('COLOR_0', accessor('VEC4', Uint16Array.from(colors, toLinear16)).setNormalized(true));
  const node = document.createNode().setMesh(document.createMesh().addPrimitive(primitive));
  document.getRoot().setDefaultScene(document.createScene().addChild(node));
  return new NodeIO().writeBinary(document);
}
