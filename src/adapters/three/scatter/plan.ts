// Checks a game's layer, and works out what the workers and the view need of it.
import { Color, type ColorRepresentation, MathUtils } from 'three';
import {
  checkBoolean,
  checkChoice,
  checkFinite,
  checkInteger,
  checkMembers,
  checkNotNegative,
  checkPositive,
  invalid,
} from '../../../base/check.js';
import { KarstError } from '../../../base/error.js';
import { Hash } from '../../../base/hash.js';
import { MAX_LOD } from '../../../base/limits.js';
import type { Vec3 } from '../../../base/maths/vector.js';
import type { Range, Rule } from '../../../features/scatter/protocol.js';
import type { Arena } from '../../../generate/compiler/arena.js';
import { compileProbe } from '../../../generate/compiler/compile.js';
import { checkField } from '../../../generate/field/graph.js';
import { BLOCK_SIDE } from '../../../volume/block.js';
import type { World } from '../../../world/types.js';
import type { ScatterLayer, ScatterLevel } from './types.js';

export const RULE_MEMBERS = [
  'density',
  'cover',
  'materials',
  'slope',
  'height',
  'headroom',
  'scale',
  'align',
  'lean',
  'colors',
  'groundColor',
  'salt',
];
/** A layer from `scatterLayers` has `dispose`. */
const LAYER_MEMBERS = [...RULE_MEMBERS, 'levels', 'dispose'];
const LEVEL_MEMBERS = ['geometry', 'material', 'distance', 'castShadow'];

const MAX_LEVELS = 8;
/** How far a layer may reach, in its own tiles. */
const MAX_TILES = 40;
/** On level ground under full cover. */
const MAX_INSTANCES = 2_000_000;
const MAX_TILE_INSTANCES = 32_768;
/** In metres: a coarser mesh would miss ledges and small islands. */
const COARSEST_CELL = 8;

export interface Plan {
  readonly rule: Rule;
  readonly levels: readonly ScatterLevel[];
  readonly voxelSize: number;
  /** In metres: the side of a tile, and the last level's distance. */
  readonly tileSize: number;
  readonly distance: number;
  readonly scale: Range;
  readonly align: number;
  /** In radians. */
  readonly lean: number;
  readonly colors: readonly Color[];
  /** By material, if they tint. */
  readonly groundColors: readonly Color[] | null;
  /** In metres, of the geometry before it is scaled. */
  readonly stature: number;
}

export function checkList<T>(value: readonly T[], name: string, most = Infinity): T[] {
  if (Array.isArray(value) && value.length > 0 && value.length <= most) return Array.from(value);
  throw invalid(name, most < Infinity ? `a list of 1 to ${most}` : 'a list of at least one', value);
}

function checkRange(value: Range, name: string, low: number, high: number): Range {
  if (!Array.isArray(value) || value.length !== 2) throw invalid(name, 'a pair [min, max]', value);
  const min = checkBetween(value[0], `${name}[0]`, low, high);
  return [min, checkBetween(value[1], `${name}[1]`, min, high)];
}

function checkBetween(value: unknown, name: string, low: number, high: number): number {
  if (typeof value === 'number' && value >= low && value <= high) return value;
  throw invalid(name, `a number from ${low} to ${high}`, value);
}

function checkColor(value: ColorRepresentation, name: string): Color {
  if (typeof value === 'number') checkInteger(value, name, 0, 0xffffff);
  // three leaves a colour as it was if it cannot read the new one.
  const color = new Color(NaN, NaN, NaN).set(value);
  if (!Number.isFinite(color.r + color.g + color.b)) throw invalid(name, 'a colour', value);
  return color;
}

function checkLevels(value: readonly ScatterLevel[], path: string): ScatterLevel[] {
  let nearer = 0;
  return checkList(value, path, MAX_LEVELS).map((level, i) => {
    const name = `${path}[${i}]`;
    const { geometry, material, distance, castShadow = false } = checkMembers(level, name, LEVEL_MEMBERS);
    if (!geometry?.isBufferGeometry || !geometry.hasAttribute('position')) {
      throw invalid(`${name}.geometry`, 'a three.js geometry with positions', geometry);
    }
    if (!material?.isMaterial) throw invalid(`${name}.material`, 'a three.js material', material);
    if (checkFinite(distance, `${name}.distance`) <= nearer)
      throw invalid(`${name}.distance`, `above ${nearer}`, distance);
    nearer = distance;
    return { geometry, material, distance, castShadow: checkBoolean(castShadow, `${name}.castShadow`) };
  });
}

/** Cells about as wide as the instances are apart. It must not depend on the distances, since the places depend on it. */
function lodFor(density: number, voxelSize: number): number {
  const cell = 1.5 / Math.sqrt(density) / voxelSize;
  // Coarse places settle on the lattice, which would show if they were close.
  if (cell < 4) return 0;
  let lod = 1;
  while (lod < MAX_LOD && 2 << lod <= Math.min(cell, COARSEST_CELL / voxelSize)) lod++;
  return lod;
}

function checkLimits(path: string, density: number, distance: number, tileSize: number): void {
  const refuse = (cause: string): never => {
    throw new KarstError('limit', `${path} ${cause}. Lower its density or its distance.`);
  };
  if (distance > MAX_TILES * tileSize)
    refuse(`reaches ${distance} m, past the limit of ${MAX_TILES * tileSize} m at its density`);
  if (density * Math.PI * distance ** 2 > MAX_INSTANCES) refuse(`has room for more than ${MAX_INSTANCES} instances`);
  if (density * tileSize ** 2 > MAX_TILE_INSTANCES) {
    throw new KarstError(
      'limit',
      `${path}.density is past the limit of ${MAX_TILE_INSTANCES / tileSize ** 2} at this voxel size.`,
    );
  }
}

/** Rounded, since the last bit of a cosine differs between engines. The ends are wide enough for a rounded normal. */
const cosine = (degrees: number): number =>
  degrees % 180 === 0 ? (degrees ? -2 : 2) : Math.round(Math.cos(MathUtils.degToRad(degrees)) * 2 ** 20) / 2 ** 20;

/** The cover's program goes into `covers`. */
export function planLayer(layer: ScatterLayer, index: number, world: World, center: Vec3 | null, covers: Arena): Plan {
  const path = `layers[${index}]`;
  const {
    cover = 1,
    materials,
    slope = [0, 40],
    height = [-Infinity, Infinity],
    headroom = 48,
  } = checkMembers(layer, path, LAYER_MEMBERS);
  const { scale = [1, 1], align = 0, lean = 0, colors = [0xffffff], groundColor = false, salt = index } = layer;
  const { seed, voxelSize } = world;
  const levels = checkLevels(layer.levels, `${path}.levels`);
  const { distance } = levels[levels.length - 1];
  const density = checkPositive(layer.density, `${path}.density`);
  const lod = lodFor(density, voxelSize);
  const tileSize = (BLOCK_SIDE << lod) * voxelSize;
  checkLimits(path, density, distance, tileSize);

  const names = world.materials.map(({ name }) => name);
  const chosen =
    materials === undefined
      ? null
      : checkList(materials, `${path}.materials`).map((name, i) => checkChoice(name, `${path}.materials[${i}]`, names));
  const [gentlest, steepest] = checkRange(slope, `${path}.slope`, 0, 180);
  const rule: Rule = {
    seed: new Hash().addFloats([seed + 0, checkFinite(salt, `${path}.salt`) + 0]).finishWords()[0],
    lod,
    density,
    materials: chosen && names.flatMap((name, material) => (chosen.includes(name) ? [material] : [])),
    flatness: [Math.min(cosine(steepest), 1 - 2 ** -20), Math.max(cosine(gentlest), 2 ** -20 - 1)],
    height: checkRange(height, `${path}.height`, -Infinity, Infinity),
    headroom: checkNotNegative(headroom, `${path}.headroom`),
    cover: cover === 1 ? 0 : compileProbe(checkField(cover, `${path}.cover`), covers, seed, voxelSize),
    center,
  };
  const { geometry } = levels[0];
  if (!geometry.boundingBox) geometry.computeBoundingBox();
  const sizes = checkRange(scale, `${path}.scale`, 0, Infinity);
  for (const [i, size] of sizes.entries()) checkPositive(size, `${path}.scale[${i}]`);
  return {
    rule,
    levels,
    voxelSize,
    tileSize,
    distance,
    scale: sizes,
    align: checkBetween(align, `${path}.align`, 0, 1),
    lean: MathUtils.degToRad(checkBetween(lean, `${path}.lean`, 0, 90)),
    colors: checkList(colors, `${path}.colors`).map((color, i) => checkColor(color, `${path}.colors[${i}]`)),
    groundColors: checkBoolean(groundColor, `${path}.groundColor`)
      ? world.materials.map(({ color }) => new Color(color))
      : null,
    stature: Math.max(0, geometry.boundingBox?.max.y ?? 0),
  };
}
