import { KarstError } from '../../base/error.js';
import { throwIfAborted } from '../../base/signal.js';
import type { LoadOptions, Source, TriangleMesh } from '../types.js';
import type { MeshFormat } from './format.js';
import { readGltf } from './gltf/gltf.js';
import type { ModelFile } from './model-file.js';
import { readObj } from './obj/obj.js';
import { openFile } from './open-file.js';
import { finishMesh, type ParsedMesh, turnZUp } from './parsed-mesh.js';
import { readPly } from './ply/ply.js';
import { readAsciiStl, readBinaryStl } from './stl.js';

const READERS: Record<MeshFormat, (file: ModelFile) => Promise<ParsedMesh>> = {
  obj: readObj,
  gltf: readGltf,
  glb: readGltf,
  'ascii-stl': readAsciiStl,
  'binary-stl': readBinaryStl,
  ply: readPly,
};

/** Reads a glTF, GLB, OBJ, STL or PLY file. It is parsed in short slices, so frames keep coming. */
export async function loadMesh(source: Source, options: LoadOptions = {}): Promise<TriangleMesh> {
  return readMesh(await openFile(source, options));
}

export async function readMesh(file: ModelFile): Promise<TriangleMesh> {
  const { name, format } = file;
  if (format === 'vox' || format === 'karst') {
    const kind = format === 'vox' ? 'a MagicaVoxel file' : 'an encoded karst model';
    throw new KarstError('unsupported', `${name} is ${kind}, which holds voxels, not a mesh. Use loadModel.`);
  }
  const parsed = await READERS[format](file);
  if (file.up === 'z') turnZUp(parsed.positions);
  const mesh = finishMesh(parsed);
  throwIfAborted(file.signal);
  if (file.warnings.length > 0) mesh.warnings = [...file.warnings];
  return mesh;
}
