import { type Pose, toLocal } from '../../../base/maths/rotation.js';
import { divide, subtract, type Vec3 } from '../../../base/maths/vector.js';
import type { PieceShape } from './types.js';

/** As much of a piece as a job needs. */
export interface Placed extends Pick<PieceShape, 'model' | 'scale' | 'volume' | 'volumes' | 'center'> {
  readonly pose: Pose;
}

/** A point of the world, in the model's voxels. */
export const toSample = ({ model, scale, pose }: Placed, point: Vec3): Vec3 =>
  divide(subtract(divide(toLocal(pose, point), scale), model.origin), model.voxelSize);
