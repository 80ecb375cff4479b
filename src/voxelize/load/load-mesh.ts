import { checkChoice, checkObject, invalid } from '../../core/check.js';
import { KarstError } from '../../core/error.js';
import { checkSignal, throwIfAborted } from '../../core/signal.js';
import type { LoadOptions, Source, TriangleMesh } from '../types.js';
import { companionReader } from './companions.js';
import { detectFormat, type MeshFormat } from './format.js';
import { readGltf } from './gltf/gltf.js';
import type { ModelFile } from './model-file.js';
import { readObj } from './obj/obj.js';
import { finishMesh, type ParsedMesh, turnZUp } from './parsed-mesh.js';
import { readPly } from './ply/ply.js';
import { nameOf, readSource } from './source.js';
import { readAsciiStl, readBinaryStl } from './stl.js';

export type { ModelFile };

const READERS: Record<MeshFormat, (file: ModelFile) => Promise<ParsedMesh>> = {
  obj: readObj,
  gltf: readGltf,
  glb: readGltf,
  'ascii-stl': readAsciiStl,
  'binary-stl': readBinaryStl,
  ply: readPly,
};

const MAX_WARNINGS = 100;
const MAX_WARNING_LENGTH = 1000;

/** Reads a glTF, GLB, OBJ, STL or PLY file. It is parsed in short slices, so frames keep coming. */
export async function loadMesh(source: Source, options: LoadOptions = {}): Promise<TriangleMesh> {
  return readMesh(await openFile(source, options));
}

/** Checks the options, reads the bytes and tells their format. */
export async function openFile(source: Source, options: LoadOptions = {}): Promise<ModelFile> {
  const { name = nameOf(source), up, resolve, onWarning } = checkObject(options, 'options');
  if (typeof name !== 'string') throw invalid('options.name', 'a string', name);
  if (up !== undefined) checkChoice(up, 'options.up', ['y', 'z']);
  for (const [key, value] of Object.entries({ resolve, onWarning })) {
    if (value !== undefined && typeof value !== 'function') throw invalid(`options.${key}`, 'a function', value);
  }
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
  const readCompanion = companionReader(source, { resolve, signal });
  return { name, bytes, format, up, signal, warnings, warn, readCompanion };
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
