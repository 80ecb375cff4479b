// A pass's frustum in the local space of an object that culls its own parts. The result lasts until the next call.
import { type Camera, Frustum, Matrix3, Matrix4, type Object3D } from 'three';

const frustum = new Frustum();
const matrix = new Matrix4();
const normalMatrix = new Matrix3();

export function localFrustumOf(camera: Camera, { matrixWorld }: Object3D): Frustum {
  matrix.multiplyMatrices(camera.matrixWorldInverse, matrixWorld).premultiply(camera.projectionMatrix);
  return frustum.setFromProjectionMatrix(matrix, camera.coordinateSystem, camera.reversedDepth);
}

export function toLocalFrustum(inWorld: Frustum, { matrixWorld }: Object3D): Frustum {
  matrix.copy(matrixWorld).invert();
  normalMatrix.setFromMatrix4(matrixWorld).transpose();
  for (const plane of frustum.copy(inWorld).planes) plane.applyMatrix4(matrix, normalMatrix);
  return frustum;
}
