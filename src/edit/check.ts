// Checks and copies what callers pass as edits, before anything is changed.
import {
  checkChoice,
  checkInteger,
  checkNotNegative,
  checkObject,
  checkPositive,
  checkQuat,
  checkVec3,
  invalid,
} from '../core/check.js';
import { KarstError } from '../core/error.js';
import { addScaled, largestComponent, length, type Quat, type Ray, subtract } from '../core/geometry.js';
import {
  checkLimit,
  checkPosition,
  MAX_BLEND,
  MAX_CAPSULE_LENGTH,
  MAX_RAY_LENGTH,
  MAX_SHAPE_RADIUS,
} from '../core/limits.js';
import { checkModel } from '../model/check.js';
import { modelFrame } from './frames.js';
import type { Action, Edit, RayTool, Shape } from './types.js';

export interface EditLimits {
  readonly voxelSize: number;
  readonly lastMaterial: number;
}

const checkRadius = (value: unknown, name: string, voxelSize: number): number =>
  checkLimit(checkPositive(value, name), name, MAX_SHAPE_RADIUS, voxelSize);

const checkRotation = ({ rotation }: { rotation?: Quat }, name: string): { rotation?: Quat } =>
  rotation === undefined ? {} : { rotation: checkQuat(rotation, `${name}.rotation`) };

function checkModelShape(shape: Shape & { type: 'model' }, name: string, voxelSize: number): Shape {
  const copy = {
    type: shape.type,
    model: checkModel(shape.model, `${name}.model`),
    position: checkVec3(shape.position, `${name}.position`),
    ...checkRotation(shape, name),
    ...(shape.scale === undefined ? {} : { scale: checkPositive(shape.scale, `${name}.scale`) }),
  };
  const { center, halfSize } = modelFrame(copy);
  checkLimit(2 * largestComponent(halfSize), `The side of ${name}.model, as scaled,`, 2 * MAX_SHAPE_RADIUS, voxelSize);
  checkPosition(center, `${name}.model, as placed,`, voxelSize);
  return copy;
}

function checkShape(shape: Shape, name: string, voxelSize: number): Shape {
  checkChoice(checkObject(shape, name).type, `${name}.type`, ['sphere', 'box', 'capsule', 'model']);
  switch (shape.type) {
    case 'sphere': {
      const center = checkPosition(shape.center, `${name}.center`, voxelSize);
      return { type: shape.type, center, radius: checkRadius(shape.radius, `${name}.radius`, voxelSize) };
    }
    case 'box': {
      const center = checkPosition(shape.center, `${name}.center`, voxelSize);
      const size = checkVec3(shape.size, `${name}.size`, checkPositive);
      checkLimit(largestComponent(size), `${name}.size`, 2 * MAX_SHAPE_RADIUS, voxelSize);
      return { type: shape.type, center, size, ...checkRotation(shape, name) };
    }
    case 'capsule': {
      const from = checkPosition(shape.from, `${name}.from`, voxelSize);
      const to = checkPosition(shape.to, `${name}.to`, voxelSize);
      // A ray tool's capsule, at its full reach, can round to a hair longer.
      checkLimit(Math.fround(length(subtract(to, from))), `The length of ${name}`, MAX_CAPSULE_LENGTH, voxelSize);
      return { type: shape.type, from, to, radius: checkRadius(shape.radius, `${name}.radius`, voxelSize) };
    }
    case 'model':
      return checkModelShape(shape, name, voxelSize);
  }
}

function checkAction(action: Action, name: string, { voxelSize, lastMaterial }: EditLimits): Action {
  const { type, blend, material, ...others } = checkObject(action, name) as Record<string, unknown>;
  if (type === 'smooth' || type === 'flatten' || type === 'restore') {
    throw new KarstError('unsupported', `${name}.type is "${type}", which this version of karst lacks.`);
  }
  checkChoice(type, `${name}.type`, ['dig', 'build', 'paint']);
  if (others.power !== undefined || others.detach) {
    throw new KarstError('unsupported', `${name} has \`power\` or \`detach\`, which this version of karst lacks.`);
  }
  const copy: Record<string, unknown> = { type };
  if (type !== 'paint' && blend !== undefined) {
    copy.blend = checkLimit(checkNotNegative(blend, `${name}.blend`), `${name}.blend`, MAX_BLEND, voxelSize);
  }
  if (type === 'paint' || (type === 'build' && material !== undefined)) {
    copy.material = checkInteger(material, `${name}.material`, 0, lastMaterial);
  }
  return copy as Action;
}

export function checkEdits(edits: Edit | Edit[], limits: EditLimits): Edit[] {
  const check = (edit: Edit, name: string): Edit => ({
    ...checkAction(edit, name, limits),
    shape: checkShape(edit.shape, `${name}.shape`, limits.voxelSize),
  });
  return Array.isArray(edits) ? Array.from(edits, (edit, i) => check(edit, `edit[${i}]`)) : [check(edits, 'edit')];
}

/** The ray must have been checked. */
export function checkTool(tool: RayTool, ray: Ray, limits: EditLimits): RayTool {
  const { voxelSize } = limits;
  const action = checkAction(tool, 'tool', limits);
  const radius = checkRadius(tool.radius, 'tool.radius', voxelSize);
  const { pierce = false } = tool;
  if (typeof pierce !== 'boolean') throw invalid('tool.pierce', 'true or false', pierce);
  const reach = checkPositive(tool.reach, 'tool.reach');
  checkLimit(reach, 'tool.reach', pierce ? MAX_CAPSULE_LENGTH : MAX_RAY_LENGTH, voxelSize);
  if (pierce) checkPosition(addScaled(ray.origin, ray.direction, reach), "the ray's end", voxelSize);
  return { ...action, radius, reach, pierce };
}
