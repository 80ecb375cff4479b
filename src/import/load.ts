import { checkChoice, checkMembers, checkObject, invalid } from '../base/check.js';
import { type ErrorCode, KarstError } from '../base/error.js';
import { checkSignal, throwIfAborted } from '../base/signal.js';
import { runInSlices } from '../base/threads/steps.js';
import { readModel } from '../volume/model/encoding.js';
import type { VoxelModel } from '../volume/model/model.js';
import { companionReader } from './files/companions.js';
import { nameOf, readSource } from './files/source.js';
import { readGltf } from './formats/gltf/gltf.js';
import { readObj } from './formats/obj/obj.js';
import { readPly } from './formats/ply/ply.js';
import { detectFormat, type MeshFormat } from './formats/registry.js';
import type { ModelFile } from './formats/shared/model-file.js';
import { finishMesh, type ParsedMesh, turnZUp } from './formats/shared/parsed-mesh.js';
import { readAsciiStl, readBinaryStl } from './formats/stl.js';
import { readVox } from './formats/vox/vox.js';
import type { LoadOptions, Source, TriangleMesh, VoxelizeOptions } from './types.js';
import { checkCallback, VOXELIZE_OPTIONS, voxelize } from './voxelizer/voxelize.js';

export const LOAD_OPTIONS = ['name', 'resolve', 'root', 'up', 'onWarning', 'signal'];
const MAX_WARNINGS = 100;
const MAX_WARNING_LENGTH = 1000;

/** Checks the options, which may have `members`, reads the bytes and tells their format. */
export async function openFile(source: Source, options: LoadOptions = {}, members = LOAD_OPTIONS): Promise<ModelFile> {
  const { name = nameOf(source), up, resolve, root, onWarning } = checkMembers(options, 'options', members);
  if (typeof name !== 'string') throw invalid('options.name', 'a string', name);
  if (up !== undefined) checkChoice(up, 'options.up', ['y', 'z']);
  checkCallback(resolve, 'options.resolve');
  checkCallback(onWarning, 'options.onWarning');
  const signal = checkSignal(options.signal);
  const bytes = await readSource(source, name, signal);
  const format = detectFormat(bytes, name);
  const warnings: string[] = [];
  const warn = (cause: string): void => {
    const message = `${name}: ${cause.slice(0, MAX_WARNING_LENGTH)}.`;
    if (warnings.length === MAX_WARNINGS || warnings.includes(message)) return;
    warnings.push(message);
    onWarning?.(message);
  };
  const readCompanion = companionReader(source, { resolve, root, signal });
  return { name, bytes, format, up, signal, warnings, warn, readCompanion };
}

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

const MODEL_OPTIONS = [...new Set([...LOAD_OPTIONS, ...VOXELIZE_OPTIONS])];

async function voxelizeFile(file: ModelFile, options: VoxelizeOptions): Promise<VoxelModel> {
  const { resolution, fill, backend, onProgress, signal } = options;
  const mesh = await readMesh(file);
  try {
    return await voxelize(mesh, { resolution, fill, backend, onProgress, signal });
  } catch (cause) {
    if (!(cause instanceof KarstError) || cause.code === 'aborted') throw cause;
    throw new KarstError(cause.code as ErrorCode, `${file.name}: ${cause.message}`, { cause });
  }
}

/**
 * Any supported file to a model. A mesh is voxelized. A .vox keeps its cells, one unit each, and an encoded model is
 * returned as it was saved, so `resolution` and `fill` do not apply to them.
 */
export async function loadModel(source: Source, options: LoadOptions & VoxelizeOptions = {}): Promise<VoxelModel> {
  const { onProgress } = checkObject(options, 'options');
  checkCallback(onProgress, 'options.onProgress');
  const file = await openFile(source, options, MODEL_OPTIONS);
  if (file.format !== 'vox' && file.format !== 'karst') return voxelizeFile(file, options);
  const model =
    file.format === 'vox'
      ? await runInSlices(readVox(file), file.signal, onProgress)
      : readModel(file.bytes, file.name);
  onProgress?.(1);
  return model;
}
