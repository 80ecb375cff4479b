// Compiles a terrain into the image that the kernels run.
import { REGULAR_CELLS, TRANSITION_CELLS } from '../../../tables/cell-tables.js';
import { KarstError } from '../../base/error.js';
import { MAX_MATERIALS, MAX_NOISES } from '../../base/limits.js';
import {
  ARRAY_BYTES,
  BOX_PROGRAM,
  COLUMN_BYTES,
  COLUMN_PROGRAM,
  CONSTANT_MATERIAL,
  DENSITY_PROGRAM,
  FLOOR,
  HEADER_END,
  HIGHS,
  IMAGE,
  LOWS,
  MATERIAL_PROGRAM,
  MAXIMUM,
  METRES_PER_STEP,
  MINIMUM,
  PALETTE,
  PARTIAL_SUM_COUNT,
  PARTIAL_SUMS,
  PERMUTATION,
  PROBE_OFFSETS,
  REGULAR_CASES,
  SIGN_PROGRAMS,
  SIMD_BYTES,
  STACK_PROGRAM,
  STEPS_PER_VOXEL,
  TRANSITION_CASES,
} from '../../kernels/assembly/layout.js';
import type { TerrainImage } from '../../kernels/kernel.js';
import type { Field } from '../field/graph.js';
import { type CheckedTerrain, hardnessOf } from '../field/terrain.js';
import { Arena, aligned } from './arena.js';
import { Assembler } from './assembler.js';
import { constantOf, type Expression, Expressions } from './expressions.js';
import type { Interval } from './intervals.js';
import { Lowering } from './lower.js';
import { permutationFor } from './noise.js';
import { boxBounds, findColumns, noisesIn, readingColumns, type Store, signPasses } from './skipping.js';

/** The power of two to which positions snap: at most 1/256 of a voxel, and more than half of that. */
function positionStep(voxelSize: number): number {
  let step = 1;
  while (step * 256 <= voxelSize) step *= 2;
  while (step * 256 > voxelSize) step /= 2;
  return step;
}

class HeaderWriter {
  readonly bytes = new Uint8Array(HEADER_END - IMAGE);
  readonly view = new DataView(this.bytes.buffer);

  set(address: number, ...words: number[]): void {
    for (const [i, word] of words.entries()) this.view.setInt32(address - IMAGE + 4 * i, word, true);
  }
}

function checkNoiseCount(roots: Expression[], name: string): void {
  if (noisesIn(roots).length > MAX_NOISES) {
    throw new KarstError('limit', `The ${name} has more than ${MAX_NOISES} noises, which is the limit.`);
  }
}

/** Lowers both of a terrain's fields. The material is clamped to a valid index. */
export function lowerTerrain(
  e: Expressions,
  arena: Arena,
  terrain: CheckedTerrain,
  seed: number,
  voxelSize: number,
): [density: Expression, material: Expression] {
  const lowering = new Lowering(e, arena, seed, voxelSize);
  const density = lowering.lower(terrain.density);
  const index = e.apply(MAXIMUM, e.apply(FLOOR, lowering.lower(terrain.material)), 0);
  return [density, e.apply(MINIMUM, index, terrain.lastMaterial)];
}

function compileFields(
  header: HeaderWriter,
  arena: Arena,
  terrain: CheckedTerrain,
  seed: number,
  voxelSize: number,
): Assembler {
  const e = new Expressions();
  const [wholeDensity, wholeMaterial] = lowerTerrain(e, arena, terrain, seed, voxelSize);
  checkNoiseCount([wholeDensity, wholeMaterial], 'terrain');

  const columnsAddress = arena.end;
  const columns = findColumns(wholeDensity, wholeMaterial).map(
    (column, i): Store => [column, columnsAddress + i * COLUMN_BYTES],
  );
  const density = readingColumns(e, wholeDensity, columns);
  const material = readingColumns(e, wholeMaterial, columns);
  const sumsAddress = columnsAddress + columns.length * COLUMN_BYTES;
  const sums = new Map(noisesIn([density]).map((noise, i) => [noise, sumsAddress + i * ARRAY_BYTES]));
  const body = new Assembler(aligned(sumsAddress + sums.size * ARRAY_BYTES));
  const bounding = ([low, high]: Interval, more: readonly Store[] = []): number =>
    body.program([[low, LOWS], [high, HIGHS], ...more]);

  header.set(DENSITY_PROGRAM, body.program([[density, LOWS]]));
  const constantMaterial = constantOf(material);
  if (constantMaterial === undefined) header.set(MATERIAL_PROGRAM, body.program([[material, LOWS]]));
  else header.set(CONSTANT_MATERIAL, constantMaterial);
  if (columns.length > 0) header.set(COLUMN_PROGRAM, body.program(columns));
  header.set(BOX_PROGRAM, bounding(boxBounds(e, wholeDensity, 'box')));
  header.set(STACK_PROGRAM, bounding(boxBounds(e, density, 'stack')));
  header.set(PARTIAL_SUMS, sumsAddress);
  header.set(PARTIAL_SUM_COUNT, sums.size);
  const passes = signPasses(e, density, sums);
  header.set(SIGN_PROGRAMS, ...passes.map(({ bounds, partialSums }) => bounding(bounds, partialSums)));
  return body;
}

const caseLists = new Map<string, number[][]>();

/** For each case of a cell table: a count of corners and that many edges for each patch, then a zero. */
export function casesOf(table: string): number[][] {
  const listOf = (patch: string): number[] => [patch.length, ...[...patch].map((edge) => Number(`0x${edge}`))];
  const cases = caseLists.get(table) ?? table.split(',').map((patches) => [...patches.split(' ').flatMap(listOf), 0]);
  caseLists.set(table, cases);
  return cases;
}

/** Returns the address of each case. */
const appendCases = (body: Assembler, table: string): number[] =>
  casesOf(table).map((bytes) => body.appendBytes(bytes));

export function compileTerrain(terrain: CheckedTerrain, seed: number, voxelSize: number): TerrainImage {
  const header = new HeaderWriter();
  const arena = new Arena();
  const body = compileFields(header, arena, terrain, seed, voxelSize);
  const step = positionStep(voxelSize);
  header.view.setFloat64(STEPS_PER_VOXEL - IMAGE, voxelSize / step, true);
  header.view.setFloat32(METRES_PER_STEP - IMAGE, step, true);
  header.bytes.set(permutationFor(seed), PERMUTATION - IMAGE);
  for (let index = 0; index < MAX_MATERIALS; index++) {
    const { color } = terrain.materials[index] ?? terrain.materials[0];
    header.view.setUint32(PALETTE - IMAGE + 4 * index, color * 256 + 255, false);
  }
  header.set(REGULAR_CASES, ...appendCases(body, REGULAR_CELLS));
  header.set(TRANSITION_CASES, ...appendCases(body, TRANSITION_CELLS));
  const segments = [
    { address: body.address, bytes: body.finish() },
    { address: IMAGE, bytes: header.bytes },
    ...arena.segments,
  ];
  return { segments, voxelSize, positionStep: step, hardness: hardnessOf(terrain) };
}

/** Appends a program for the kernels' `probe`, and returns its address. */
export function compileProbe(field: Field, arena: Arena, seed: number, voxelSize: number): number {
  const lowering = new Lowering(new Expressions(), arena, seed, voxelSize);
  const offsets = [0, 1, 2].map((axis) => lowering.input(PROBE_OFFSETS + SIMD_BYTES * axis, voxelSize));
  const value = lowering.lower(field, offsets);
  checkNoiseCount([value], 'field');
  const body = new Assembler(arena.end);
  const program = body.program([[value, LOWS]]);
  arena.append(body.finish());
  return program;
}
