import type { Camera, Object3D, Vector3 } from 'three';
import { checkVec3, invalid } from '../../base/check.js';

/** Sets `target` to the place of a game's camera in the local space of `object`, and returns it. */
export function findEye(camera: Camera, object: Object3D, target: Vector3): Vector3 {
  if (!camera?.isObject3D) throw invalid('camera', 'a three.js camera', camera);
  object.worldToLocal(camera.getWorldPosition(target));
  if (!Number.isFinite(target.lengthSq())) checkVec3(target, 'camera.position');
  return target;
}

// WebGPURenderer multiplies the camera's matrix by an object's on the GPU, in float32, which is half a metre out at
// 6,000 km. Its `highPrecision` does that on the CPU instead, as the classic renderer always does. It reads the setting
// when it builds a shader, so turning it on around the terrain's own draws leaves the game's choice in place.

interface Renderer {
  highPrecision?: boolean;
}

/** What to restore. Draws nest: shadow maps are rendered from inside the first draw that needs them. */
const outerSettings: (boolean | undefined)[] = [];

export function beginHighPrecision(renderer: object): void {
  const setting = (renderer as Renderer).highPrecision;
  outerSettings.push(setting);
  if (setting === false) (renderer as Renderer).highPrecision = true;
}

export function endHighPrecision(renderer: object): void {
  if (outerSettings.pop() === false) (renderer as Renderer).highPrecision = false;
}
