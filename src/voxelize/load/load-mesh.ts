import { checkObject, invalid } from '../../core/check.js';
import { usedBox } from '../lattice.js';
import { checkSignal, runInSlices } from '../steps.js';
import type { LoadOptions, Source, TriangleMesh } from '../types.js';
import { detectFormat } from './format.js';
import { type ParsedMesh, parseObj } from './obj.js';
import { nameOf, readSource } from './source.js';

const PARSERS = { obj: parseObj };

/** Further out than this many times its size, rounding to 32 bits would show in a mesh at the highest resolution. */
const FAR_FROM_ORIGIN = 64;

/** Reads an OBJ file. It is parsed in short slices, so frames keep coming. */
export async function loadMesh(source: Source, options: LoadOptions = {}): Promise<TriangleMesh> {
  const { name = nameOf(source) } = checkObject(options, 'options');
  if (typeof name !== 'string') throw invalid('options.name', 'a string', name);
  const signal = checkSignal(options.signal);
  const bytes = await readSource(source, name, signal);
  const parse = PARSERS[detectFormat(bytes, name)];
  return toTriangleMesh(await runInSlices(parse(bytes, name), signal));
}

function toTriangleMesh({ positions, indices }: ParsedMesh): TriangleMesh {
  const mesh: TriangleMesh = { positions: new Float32Array(positions), indices };
  const { min, max } = usedBox(positions, indices);
  const size = Math.max(...max.map((high, axis) => high - min[axis]));
  const reach = Math.max(...[...min, ...max].map(Math.abs));
  if (reach > size * FAR_FROM_ORIGIN) mesh.precisePositions = positions;
  return mesh;
}
