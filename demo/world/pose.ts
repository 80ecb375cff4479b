// The camera's position, yaw and pitch, on flat and round worlds.
import type { Vec3 } from 'karst';
import { MathUtils, type Object3D, Quaternion, Vector3 } from 'three';
import { type Geography, upAt } from './presets.js';

/** Where the eye is, and where it looks, in degrees. Yaw 0 faces −z and turns left; pitch 0 is level and turns up. */
export interface Pose {
  eye: Vec3;
  yaw: number;
  pitch: number;
}

const X = new Vector3(1, 0, 0);
const Y = new Vector3(0, 1, 0);

const turn = (axis: Vector3, degrees: number): Quaternion =>
  new Quaternion().setFromAxisAngle(axis, MathUtils.degToRad(degrees));

/**
 * Turns +y to the up at a point, and −z to the level direction of a yaw. On a round world, yaw is that at its top,
 * carried to the point by the shortest way.
 */
export const levelFrame = (preset: Geography, point: Vec3, yaw: number): Quaternion =>
  new Quaternion().setFromUnitVectors(Y, new Vector3().copy(upAt(preset, point))).multiply(turn(Y, yaw));

/** Tilts a frame by the least that brings its +y to `up`, so that it does not spin. */
export function keepLevel(frame: Quaternion, up: Vec3): Quaternion {
  const tilt = new Quaternion().setFromUnitVectors(Y.clone().applyQuaternion(frame), new Vector3().copy(up));
  return frame.premultiply(tilt).normalize();
}

/** The yaw after a move with no turn. Near the bottom of a round world it changes fast, though the heading does not. */
export function carryYaw(preset: Geography, from: Vec3, to: Vec3, yaw: number): number {
  if (!preset.center) return yaw;
  const carried = keepLevel(levelFrame(preset, from, yaw), upAt(preset, to));
  const back = new Vector3(0, 0, 1).applyQuaternion(carried).applyQuaternion(levelFrame(preset, to, 0).invert());
  return MathUtils.radToDeg(Math.atan2(back.x, back.z));
}

export function placeCamera(camera: Object3D, preset: Geography, { eye, yaw, pitch }: Pose): void {
  camera.position.copy(eye);
  camera.quaternion.copy(levelFrame(preset, eye, yaw)).multiply(turn(X, pitch));
  camera.updateMatrixWorld();
}
