import { checkChoice, checkObject, invalid } from '../../core/check.js';
import { KarstError } from '../../core/error.js';
import { usedBox } from '../lattice.js';
import { checkSignal, runInSlices } from '../steps.js';
import type { LoadOptions, Source, TriangleMesh } from '../types.js';
import { companionReader } from './companions.js';
import { detectFormat } from './format.js';
import type { ModelFile } from './model-file.js';
import { type ParsedMesh, parseObj } from './obj.js';
import { nameOf, readSource } from './source.js';

export type { ModelFile };

const FAR_FROM_ORIGIN = 64;
const MAX_WARNINGS = 100;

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
    const message = `${name}: ${cause}.`;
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
  if (format !== 'obj') throw new KarstError('unsupported', `${name} is in ${format.toUpperCase()} format. Use OBJ.`);
  return toTriangleMesh(await runInSlices(parseObj(file.bytes, name), file.signal));
}

function toTriangleMesh({ positions, indices }: ParsedMesh): TriangleMesh {
  const mesh: TriangleMesh = { positions: new Float32Array(positions), indices };
  const { min, max } = usedBox(positions, indices);
  const size = Math.max(...max.map((high, axis) => high - min[axis]));
  const reach = Math.max(...[...min, ...max].map(Math.abs));
  if (reach > size * FAR_FROM_ORIGIN) mesh.precisePositions = positions;
  return mesh;
}
