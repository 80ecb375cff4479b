import type { Vec3 } from 'karst';
import { Euler, MathUtils, type Object3D, Quaternion, Vector3 } from 'three';
import { type Land, upAt } from './lands.js';

/** Where the eye is, and where it looks, in degrees. Yaw 0 faces −z and turns left; pitch 0 is level and turns up. */
export interface Pose {
  eye: Vec3;
  yaw: number;
  pitch: number;
}

const NORTH = new Vector3(0, 1, 0);

/** On a round world, yaw and pitch are those at its top, carried to the eye by the shortest way. */
export function placeCamera(camera: Object3D, land: Land, { eye, yaw, pitch }: Pose): void {
  const tilt = new Quaternion().setFromUnitVectors(NORTH, new Vector3().copy(upAt(land, eye)));
  camera.position.copy(eye);
  camera.quaternion
    .setFromEuler(new Euler(MathUtils.degToRad(pitch), MathUtils.degToRad(yaw), 0, 'YXZ'))
    .premultiply(tilt);
  camera.updateMatrixWorld();
}
