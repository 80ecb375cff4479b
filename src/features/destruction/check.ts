// Checks and copies what callers pass to destruction, before anything is changed.

import {
  checkBoolean,
  checkInteger,
  checkMembers,
  checkNotNegative,
  checkObject,
  checkPositive,
  checkVec3,
  invalid,
} from '../../base/check.js';
import { KarstError } from '../../base/error.js';
import { checkPosition, MAX_COORDINATE, MAX_MATERIALS } from '../../base/limits.js';
import { NO_ROTATION, unit } from '../../base/maths/rotation.js';
import { largestComponent, length, scale, subtract, type Vec3, ZERO } from '../../base/maths/vector.js';
import { checkRadius, checkShape } from '../../terrain/edit/check.js';
import type { Shape } from '../../terrain/edit/types.js';
import { BLOCK_SIDE } from '../../volume/block.js';
import type { ModelData } from '../../volume/model/model.js';
import { isBranch, rewrite } from '../../volume/octree.js';
import { cubeBox, enclosing, type SampleBox } from '../../volume/sample-box.js';
import type { World } from '../../world/types.js';
import { checkContactMaterial } from '../colliders/contact-material.js';
import type { Blast } from './geometry/piece-data.js';
import type { Motion } from './motion.js';
import type { DestructionOptions, Drop, Explosion } from './types.js';

export const MAX_PIECES = 4096;
/** The largest piece, in the world's voxels from corner to corner. It must get colliders however it is turned. */
const MAX_DIAGONAL = 1000;
/** The widest that a model's blocks may lie, in its own voxels. */
const MAX_SAMPLES_ACROSS = 1024 + 4 * BLOCK_SIDE;
/** The smallest drop, in the world's voxels. A float32 cannot hold the inertia of much less. */
const MIN_SIZE = 1 / 100;
/** The fastest drop, and the fastest piece, in metres or radians a second. */
const MAX_DROP_SPEED = 1e4;
export const MAX_SPEED = 1e12;
const DENSITIES = { min: 1e-3, usual: 2500, max: 1e6 };
const OPTIONS = [
  'maxPieces',
  'restTime',
  'breakSpeed',
  'density',
  'friction',
  'restitution',
  'collisionGroups',
  'replica',
];
/** `model` is there so that a `Detached`, which karst returned, can be dropped where it was. */
export const DROP_MEMBERS = ['position', 'rotation', 'scale', 'velocity', 'angularVelocity', 'material', 'model'];

export interface DestructionSettings extends Required<Omit<DestructionOptions, 'density'>> {
  /** Kilograms in a cubic metre, by material index. */
  readonly densities: number[];
}

/** A piece before it has a shape. */
export interface PiecePlacement {
  readonly model: ModelData;
  readonly scale: number;
  readonly material: number;
  readonly motion: Motion;
}

function checkDensity(value: unknown, name: string): number {
  const density = checkPositive(value, name);
  if (density >= DENSITIES.min && density <= DENSITIES.max) return density;
  throw invalid(name, `from ${DENSITIES.min} to ${DENSITIES.max}`, value);
}

/** By index. A density that is refused is given to `onError`, and replaced by the usual one if that returns. */
export function densitiesOf(
  density: DestructionOptions['density'] = DENSITIES.usual,
  materials: World['materials'],
  onError = (error: unknown): void => {
    throw error;
  },
): number[] {
  if (typeof density !== 'function') return new Array(MAX_MATERIALS).fill(checkDensity(density, 'density'));
  const densities = new Array(MAX_MATERIALS).fill(DENSITIES.usual);
  for (const [index, material] of materials.entries()) {
    try {
      densities[index] = checkDensity(density(material), `The density of ${material.name}`);
    } catch (error) {
      onError(error);
    }
  }
  return densities;
}

export function checkOptions(
  options: DestructionOptions,
  { materials }: World,
  isJoined: boolean,
): DestructionSettings {
  checkMembers(options, 'options', OPTIONS);
  const { maxPieces = 256, restTime = 3, breakSpeed = 8, density } = options;
  const { friction = 0.8, restitution = 0, collisionGroups = 0xffffffff, replica = isJoined } = options;
  checkBoolean(replica, 'replica');
  if (isJoined && !replica)
    throw invalid('replica', "true or left out in a world from `joinWorld`, whose pieces are the server's", replica);
  return {
    maxPieces: checkInteger(maxPieces, 'maxPieces', 1, MAX_PIECES),
    restTime: restTime === Infinity ? restTime : checkNotNegative(restTime, 'restTime'),
    breakSpeed: breakSpeed === Infinity ? breakSpeed : checkPositive(breakSpeed, 'breakSpeed'),
    densities: densitiesOf(density, materials),
    ...checkContactMaterial({ friction, restitution, collisionGroups }),
    replica,
  };
}

function checkSpeed(value: Vec3, name: string, limit: number): Vec3 {
  const velocity = checkVec3(value, name);
  if (largestComponent(velocity) <= limit) return velocity;
  throw new KarstError('limit', `${name} is past the limit of ${limit} on an axis.`);
}

/** Whether all of a piece whose centre is there is within the world's limits. */
export const isInWorld = (center: Vec3, voxelSize: number): boolean =>
  largestComponent(center) < (MAX_COORDINATE - MAX_DIAGONAL) * voxelSize;

/** The longest side of a model in samples. It is measured from the blocks, since `bounds` may be untrue. */
function samplesAcross({ blocks }: ModelData): number {
  let box = null as SampleBox | null;
  rewrite(blocks, (node, x, y, z, side) => {
    if (isBranch(node)) return undefined;
    if (node) box = enclosing(box ?? cubeBox(x, y, z, side), cubeBox(x, y, z, side));
    return node;
  });
  return box ? Math.max(box.maxX - box.minX, box.maxY - box.minY, box.maxZ - box.minZ) : 0;
}

/** A 'piece' is from a record or a message. It may be a fragment, and so smaller and faster than a 'drop' may be. */
export function checkPlacement(
  model: unknown,
  drop: Drop,
  name: 'drop' | 'piece',
  voxelSize: number,
): Omit<PiecePlacement, 'material'> {
  const [least, fastest] = name === 'drop' ? [MIN_SIZE, MAX_DROP_SPEED] : [0, MAX_SPEED];
  const { position, rotation = NO_ROTATION, scale: factor = 1, velocity = ZERO } = checkObject(drop, name);
  const { angularVelocity = ZERO } = drop;
  const placed = { type: 'model', model, position, rotation, scale: factor } as Shape;
  const shape = checkShape(placed, name, voxelSize) as Required<Shape & { type: 'model' }>;
  const data = shape.model as ModelData;
  const diagonal = length(scale(subtract(data.bounds.max, data.bounds.min), factor / voxelSize));
  if (diagonal > MAX_DIAGONAL || diagonal < least) {
    const limits = `outside the limits of ${least} to ${MAX_DIAGONAL}`;
    throw new KarstError('limit', `${name}.model, as scaled, is ${diagonal} voxels from corner to corner, ${limits}.`);
  }
  if (samplesAcross(data) > MAX_SAMPLES_ACROSS) {
    throw new KarstError('limit', `${name}.model has more than 1024 samples on a side, the limit for a piece.`);
  }
  if (name === 'drop' && !isInWorld(shape.position, voxelSize)) {
    throw new KarstError('limit', `drop.position is within ${MAX_DIAGONAL} voxels of the world's edge, or past it.`);
  }
  const motion = {
    position: shape.position,
    rotation: unit(shape.rotation),
    velocity: checkSpeed(velocity, `${name}.velocity`, fastest),
    spin: checkSpeed(angularVelocity, `${name}.angularVelocity`, fastest),
  };
  return { model: data, scale: factor, motion };
}

export function checkExplosion(explosion: Explosion, voxelSize: number): Blast {
  const { position, radius, strength = 1 } = checkMembers(explosion, 'explosion', ['position', 'radius', 'strength']);
  return {
    position: checkPosition(position, 'explosion.position', voxelSize),
    radius: checkRadius(radius, 'explosion.radius', voxelSize),
    strength: checkPositive(strength, 'explosion.strength'),
  };
}
