// What a world is made from, as it is saved. The field graph is a list of nodes that refer to earlier ones by index.
import { ByteReader, ByteWriter } from '../../../base/bytes.js';
import { checkFinite, checkInteger } from '../../../base/check.js';
import { Hash } from '../../../base/hash.js';
import { checkVoxelSize, MAX_MATERIALS } from '../../../base/limits.js';
import { checkField, type Field, readNode } from '../../../generate/field/graph.js';
import { type CheckedTerrain, checkTerrain } from '../../../generate/field/terrain.js';
import { readPlanes, writePlanes } from '../../../volume/channels.js';

export interface WorldDescription {
  readonly seed: number;
  readonly voxelSize: number;
  readonly terrain: CheckedTerrain;
  /** The seed, voxel size and terrain as JSON, with each heightmap's heights as an index into `maps`. */
  readonly json: string;
  readonly maps: readonly Float32Array[];
}

/** JSON.stringify would lose -0 and an infinite hardness, which JSON.parse can read. */
function stringify(value: unknown): string {
  if (Object.is(value, -0)) return '-0';
  if (value === Infinity) return '1e999';
  if (Array.isArray(value)) return `[${value.map(stringify).join()}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  return `{${Object.entries(value)
    .map(([key, part]) => `"${key}":${stringify(part)}`)
    .join()}}`;
}

/** The terrain must have been compiled, which refuses a graph that is too deep or contains itself. */
export function describe(seed: number, voxelSize: number, terrain: CheckedTerrain): WorldDescription {
  const maps: Float32Array[] = [];
  const byText = new Map<string, number>();
  const byField = new Map<Field, number>();
  const textOf = (field: Field): string => {
    if (typeof field === 'number') return stringify(field);
    const node = readNode(field);
    const args = node.args.map(indexOf);
    if (node.op !== 'heightmap') return stringify({ ...node, args });
    if (!maps.includes(node.heights)) maps.push(node.heights);
    return stringify({ ...node, args, heights: maps.indexOf(node.heights) });
  };
  const indexOf = (field: Field): number => {
    const known = typeof field === 'number' ? undefined : byField.get(field);
    if (known !== undefined) return known;
    const text = textOf(field);
    const index = byText.get(text) ?? byText.size;
    byText.set(text, index);
    byField.set(field, index);
    return index;
  };
  const [density, material] = [terrain.density, terrain.material].map(indexOf);
  const { materials, lastMaterial } = terrain;
  const head = stringify({ seed, voxelSize, density, material, materials, lastMaterial });
  return { seed, voxelSize, terrain, maps, json: `${head.slice(0, -1)},"nodes":[${[...byText.keys()].join()}]}` };
}

export function writeDescription({ json, maps }: WorldDescription): Uint8Array {
  const writer = new ByteWriter();
  writer.countedText(json);
  for (const map of maps) {
    writer.varint(map.length);
    writePlanes(writer, new Uint32Array(map.buffer, map.byteOffset, map.length));
  }
  return writer.finish();
}

/** Throws any kind of error for content that is no description. */
export function readDescription(content: Uint8Array): WorldDescription {
  const reader = new ByteReader(content, () => new Error('it is cut short'));
  const json = reader.countedText();
  const maps: Float32Array[] = [];
  while (reader.remaining > 0) maps.push(new Float32Array(readPlanes(reader, reader.varint()).buffer));
  const { seed, voxelSize, density, material, materials, lastMaterial, nodes } = JSON.parse(json);
  const fields: Field[] = [];
  const fieldAt = (index: number): Field => checkField(fields[index], `Node ${index}`);
  for (const node of nodes) {
    const isNumber = typeof checkField(node, `Node ${fields.length}`) === 'number';
    fields.push(isNumber ? node : readNode({ ...node, args: node.args.map(fieldAt), heights: maps[node.heights] }));
  }
  const terrain = {
    ...checkTerrain({ density: fieldAt(density), material: fieldAt(material), materials }),
    lastMaterial: checkInteger(lastMaterial, 'lastMaterial', 0, MAX_MATERIALS - 1),
  };
  return { seed: checkFinite(seed, 'seed'), voxelSize: checkVoxelSize(voxelSize), terrain, json, maps };
}

export function hashDescription({ json, maps }: WorldDescription): Int32Array {
  const hash = new Hash().addIntegers(Int32Array.from(new TextEncoder().encode(json)));
  for (const map of maps) hash.addChannel(map);
  return hash.finishWords();
}
