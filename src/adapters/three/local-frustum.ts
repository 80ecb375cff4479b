// A pass's frustum in the local space of an object that culls its own parts. The result lasts until the next call.
import { type Camera, Frustum, Matrix4, type Object3D } from 'three';

/** Four numbers for each of six planes: the normal, which has length 1 and points inward, and then the constant. */
export type Planes = Float64Array;

const local: Planes = new Float64Array(24);
const frustum = new Frustum();
const matrix = new Matrix4();

export function localFrustumOf(camera: Camera, object: Object3D): Planes {
  matrix.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
  return toLocalFrustum(frustum.setFromProjectionMatrix(matrix, camera.coordinateSystem, camera.reversedDepth), object);
}

/** Multiplies each plane by the transposed matrix. `Plane.applyMatrix4` would need its inverse, and makes garbage. */
export function toLocalFrustum({ planes }: Frustum, { matrixWorld: { elements } }: Object3D): Planes {
  for (let i = 0, at = 0; i < planes.length; i++, at += 4) {
    const { x, y, z } = planes[i].normal;
    for (let j = 0; j < 4; j++) local[at + j] = x * elements[4 * j] + y * elements[4 * j + 1] + z * elements[4 * j + 2];
    local[at + 3] += planes[i].constant;
    const length = Math.sqrt(local[at] ** 2 + local[at + 1] ** 2 + local[at + 2] ** 2);
    for (let j = 0; j < 4; j++) local[at + j] /= length;
  }
  return local;
}
