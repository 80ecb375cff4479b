import type { Camera, Object3D, Vector3 } from 'three';
import { checkVec3, invalid } from '../../base/check.js';

/** Sets `target` to the place of a game's camera in the local space of `object`, and returns it. */
export function findEye(camera: Camera, object: Object3D, target: Vector3): Vector3 {
  if (!camera?.isObject3D) throw invalid('camera', 'a three.js camera', camera);
  object.worldToLocal(camera.getWorldPosition(target));
  if (!Number.isFinite(target.lengthSq())) checkVec3(target, 'camera.position');
  return target;
}
