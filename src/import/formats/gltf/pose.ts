// Morph targets and skins, in the pose that a glTF file has before any animation plays.

import { type Matrix, mirrors, multiply, transformed } from '../../../base/maths/matrix.js';
import { gather } from '../shared/collections.js';
import { fault } from '../shared/model-file.js';
import type { Accessors } from './accessors.js';
import type { Geometry } from './geometry.js';
import { type Attributes, type Gltf, itemOf } from './schema.js';

/** The positions of the `used` vertices, with the targets mixed in. */
export async function morphedPositions(
  { positions }: Geometry,
  used: Uint32Array,
  targets: Attributes[],
  weights: number[],
  accessors: Accessors,
): Promise<Float32Array> {
  const morphed = gather(positions, 3, used);
  for (const [target, { POSITION }] of targets.entries()) {
    if (!weights[target] || POSITION === undefined) continue;
    accessors.reserve(morphed.length);
    const offsets = gather((await accessors.floats(POSITION, [3], positions.length / 3)).values, 3, used);
    for (let i = 0; i < morphed.length; i++) morphed[i] += weights[target] * offsets[i];
  }
  return morphed;
}

/** For each joint of a skin, the transform from the mesh's space to the world. */
export async function jointMatrices(
  json: Gltf,
  skin: number,
  worldMatrices: Matrix[],
  accessors: Accessors,
  name: string,
): Promise<Matrix[]> {
  const { joints, inverseBindMatrices } = itemOf(name, 'skin', json.skins, skin);
  const binds = inverseBindMatrices === undefined ? undefined : await accessors.floats(inverseBindMatrices, [16]);
  if (binds && binds.values.length < joints.length * 16)
    throw fault(name, `skin ${skin} has fewer matrices than joints`);
  return joints.map((joint, at) => {
    const world = itemOf(name, 'node', worldMatrices, joint);
    return binds ? multiply(world, binds.values.subarray(at * 16, at * 16 + 16)) : world;
  });
}

/** Moves `positions`, those of the `used` vertices, into the world. Undefined if the geometry has no weights. */
export async function skinPositions(
  geometry: Geometry,
  used: Uint32Array,
  positions: Float32Array,
  joints: Matrix[],
  name: string,
): Promise<{ positions: Float64Array; isMirrored: boolean } | undefined> {
  const sums = new Float64Array(positions.length);
  const totals = new Float64Array(used.length);
  const jointMirrors = joints.map(mirrors);
  let mirroredWeight = 0;
  for (let set = 0; ; set++) {
    const ids = await geometry.attribute(`JOINTS_${set}`, [4]);
    const weights = await geometry.attribute(`WEIGHTS_${set}`, [4]);
    if (!ids || !weights) {
      if (set === 0) return undefined;
      break;
    }
    for (let slot = 0; slot < used.length * 4; slot++) {
      const vertex = slot >> 2;
      const at = used[vertex] * 4 + (slot & 3);
      const weight = weights.values[at];
      if (!(weight > 0)) continue;
      const joint = ids.values[at];
      if (!joints[joint]) throw fault(name, `a vertex uses joint ${joint}, but its skin has ${joints.length} joints`);
      for (let axis = 0; axis < 3; axis++)
        sums[vertex * 3 + axis] += weight * transformed(joints[joint], positions, vertex * 3, axis);
      totals[vertex] += weight;
      mirroredWeight += jointMirrors[joint] ? weight : -weight;
    }
  }
  // A vertex without weights follows the first joint, as in three.js.
  const posed = sums.map((sum, at) => {
    const total = totals[Math.floor(at / 3)];
    return total > 0 ? sum / total : transformed(joints[0], positions, at - (at % 3), at % 3);
  });
  return { positions: posed, isMirrored: mirroredWeight > 0 };
}
