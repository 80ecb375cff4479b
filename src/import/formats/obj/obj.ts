// Wavefront OBJ, with its material libraries.

import { runInSlices, type Steps } from '../../../base/threads/steps.js';
import { TextureLoader } from '../../images/textures.js';
import { MAX_MATERIALS } from '../../limits.js';
import { toByte } from '../../srgb.js';
import type { MeshMaterial } from '../../types.js';
import { splitVertices, type Triangles } from '../shared/faces.js';
import { type ModelFile, pastLimit } from '../shared/model-file.js';
import type { ParsedMesh } from '../shared/parsed-mesh.js';
import { linesOf, withoutPadding } from '../shared/text.js';
import { type DiffuseMap, type MtlMaterial, readLibraries } from './mtl.js';
import { NO_UV, ObjReader } from './reader.js';

export async function readObj(file: ModelFile): Promise<ParsedMesh> {
  const reader = await runInSlices(readStatements(file), file.signal);
  // Faces are cut up last, because one may name vertices that come after it.
  const triangles = await runInSlices(reader.faces.cut(reader.positions), file.signal);
  const { used, triangleMaterials } = await assignMaterials(file, reader, triangles);
  const textures = new TextureLoader(file);
  const materials: MeshMaterial[] = [];
  for (const material of used) materials.push(await loadMaterial(material, textures));

  const mesh: ParsedMesh = {
    positions: new Float64Array(reader.positions),
    indices: triangles.indices,
    colors: vertexColors(reader),
    materials,
    triangleMaterials,
  };
  const uvs = cornerUvs(file, reader, triangles, (triangle) => used[triangleMaterials[triangle]].map);
  return runInSlices(splitVertices(mesh, { uvs }), file.signal);
}

function* readStatements({ bytes, name }: ModelFile): Steps<ObjReader> {
  const reader = new ObjReader(name);
  for (const { lines, fraction } of linesOf(withoutPadding(bytes))) {
    for (const line of lines) reader.addLine(line);
    yield fraction;
  }
  reader.finish();
  return reader;
}

async function assignMaterials(
  file: ModelFile,
  reader: ObjReader,
  { places, faceOf }: Triangles,
): Promise<{ used: MtlMaterial[]; triangleMaterials: Uint16Array }> {
  const findMaterial = await readLibraries(file, reader.libraries);
  const used: MtlMaterial[] = [];
  // A face without uvs cannot show its material's texture, and gets a plain twin of it.
  const mapped = new Map<string, number>();
  const plain = new Map<string, number>();
  const triangleMaterials = new Uint16Array(faceOf.length);
  for (let triangle = 0; triangle < faceOf.length; triangle++) {
    const name = reader.faceMaterials[faceOf[triangle]];
    const uv = reader.cornerUvs[places[triangle * 3]];
    const known = uv !== NO_UV && uv < reader.uvs.length / 2 ? mapped : plain;
    let index = known.get(name);
    if (index === undefined) {
      if (used.length === MAX_MATERIALS) throw pastLimit(file.name, `${MAX_MATERIALS} materials`);
      const { color, map } = findMaterial(name) ?? {};
      // Maya writes black for a colour that a texture replaces.
      index = used.push({ color: map && color === 0 ? undefined : color, map: known === mapped ? map : undefined }) - 1;
      known.set(name, index);
    }
    triangleMaterials[triangle] = index;
  }
  return { used, triangleMaterials };
}

async function loadMaterial({ color, map }: MtlMaterial, textures: TextureLoader): Promise<MeshMaterial> {
  const material: MeshMaterial = color === undefined ? {} : { color };
  const texture = map && (await textures.fromCompanion(map.paths));
  if (texture) material.texture = map.clamp ? { ...texture, wrap: ['clamp', 'clamp'] } : texture;
  return material;
}

function vertexColors({ colors, positions }: ObjReader): Uint8Array | undefined {
  // A negative value shows that they are normals, which some scanners write in this place.
  if (colors.length === 0 || colors.some((channel) => channel < -0.01)) return undefined;
  // Most programs write channels from 0 to 1, and some from 0 to 255.
  const white = colors.some((channel) => channel >= 2) ? 255 : 1;
  const rgba = new Uint8Array((positions.length / 3) * 4).fill(255);
  for (let at = 0; at < colors.length; at++) {
    if (!Number.isNaN(colors[at])) rgba[at + Math.floor(at / 3)] = toByte(colors[at] / white);
  }
  return rgba;
}

function cornerUvs(
  file: ModelFile,
  { uvs, cornerUvs: rows }: ObjReader,
  { places }: Triangles,
  mapOf: (triangle: number) => DiffuseMap | undefined,
): Float32Array | undefined {
  if (uvs.length === 0 || rows.every((row) => row === NO_UV)) return undefined;
  if (rows.some((row) => row >= uvs.length / 2)) file.warn('some faces use texture coordinates that it does not have');
  const result = new Float32Array(places.length * 2);
  for (let corner = 0; corner < places.length; corner++) {
    const row = rows[places[corner]];
    if (row === NO_UV || row >= uvs.length / 2) continue;
    const map = mapOf(Math.floor(corner / 3));
    const u = uvs[row * 2];
    const v = uvs[row * 2 + 1];
    result[corner * 2] = map ? u * map.scale[0] + map.offset[0] : u;
    // OBJ counts v from the bottom.
    result[corner * 2 + 1] = 1 - (map ? v * map.scale[1] + map.offset[1] : v);
  }
  return result;
}
