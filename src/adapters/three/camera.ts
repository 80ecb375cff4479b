// Working relative to the game's camera: where it is, and how to draw steadily when it is far from the origin.
import type { Camera, Object3D, Vector3 } from 'three';
import { checkVec3, invalid } from '../../base/check.js';

/** Checks a game's camera, sets `target` to its position in the local space of `object`, and returns `target`. */
export function findEye(camera: Camera, object: Object3D, target: Vector3): Vector3 {
  if (!camera?.isObject3D) throw invalid('camera', 'a three.js camera', camera);
  object.worldToLocal(camera.getWorldPosition(target));
  if (!Number.isFinite(target.lengthSq())) checkVec3(target, 'camera.position');
  return target;
}

interface PrecisionSetting {
  highPrecision?: boolean;
}

/** The settings to restore. Draws nest, because shadow maps are rendered inside the first draw that needs them. */
const outerSettings: (boolean | undefined)[] = [];

/**
 * WebGPURenderer multiplies the camera's matrix by an object's on the GPU, in float32, which is half a metre out at
 * 6,000 km. With `highPrecision` it multiplies on the CPU, as the classic renderer always does. It reads the setting
 * when it builds a shader, so turning the setting on around karst's own draws leaves the game's choice in place.
 */
export function beginHighPrecision(renderer: object): void {
  const setting = (renderer as PrecisionSetting).highPrecision;
  outerSettings.push(setting);
  if (setting === false) (renderer as PrecisionSetting).highPrecision = true;
}

export function endHighPrecision(renderer: object): void {
  if (outerSettings.pop() === false) (renderer as PrecisionSetting).highPrecision = false;
}
