// The size, rotation and position of a prop that is being placed.
import type { Shape, Vec3, VoxelModel } from 'karst';
import { MathUtils, type Object3D, Quaternion, Vector3 } from 'three/webgpu';
import { keepLevel } from '../world/pose.js';
import { centerOf } from './geometry.js';

/** A prop's longest side, in metres. It starts at a metre for each of its voxels, from `first` up to `firstAtMost`. */
export const SIZE = { least: 8, first: 32, firstAtMost: 64, most: 256 };
const GROWTH_PER_NOTCH = 1.15;
const DEGREES_PER_TURN = 15;
/** The share of a stamp's height that goes under the ground, so that it stands on a slope. */
const SUNK = 0.06;
const UP = new Vector3(0, 1, 0);
const TILT_AXES = { tip: new Vector3(-1, 0, 0), roll: new Vector3(0, 0, -1) };

export type Tilt = keyof typeof TILT_AXES;

/** How a model is sized and turned, and where it is. The ghost and the edit both come from here, so they agree. */
export class Placement {
  size: number;
  private turnDegrees = 0;
  /** The level frame: +y is up at the anchor, and +z points to where the player stood. */
  private readonly frame = new Quaternion();
  /** Which side of the model is up. This is always whole quarter turns. */
  private readonly tiltRotation = new Quaternion();
  /** The point that the model stands on, or is sunk around. */
  private readonly anchor = new Vector3();

  constructor(public model: VoxelModel) {
    this.size = MathUtils.clamp(Math.max(...this.extent) / model.voxelSize, SIZE.first, SIZE.firstAtMost);
  }

  /** How far a stamp goes under the ground, in metres. */
  get sunk(): number {
    return SUNK * this.height;
  }

  /** A copy with the same side up, for another model whose voxels are that many metres. */
  withModel(model: VoxelModel, voxelSize: number): Placement {
    const copy = new Placement(model);
    copy.size = (Math.max(...copy.extent) / model.voxelSize) * voxelSize;
    copy.turnDegrees = this.turnDegrees;
    copy.tiltRotation.copy(this.tiltRotation);
    return copy;
  }

  /** Turns the model's front to a player who has this level frame. */
  face(frame: Quaternion): void {
    this.frame.copy(frame);
  }

  turn(steps: number): void {
    this.turnDegrees += steps * DEGREES_PER_TURN;
  }

  /** One tip brings a z-up model upright. */
  tilt(way: Tilt, quarters: number): void {
    this.tiltRotation
      .premultiply(new Quaternion().setFromAxisAngle(TILT_AXES[way], (quarters * Math.PI) / 2))
      .normalize();
  }

  resize(notches: number): void {
    this.size = MathUtils.clamp(this.size * GROWTH_PER_NOTCH ** notches, SIZE.least, SIZE.most);
  }

  moveTo(anchor: Vec3, up: Vec3): void {
    keepLevel(this.frame, up);
    this.anchor.copy(anchor);
  }

  /** Places an object that is measured in the model's voxels, from the middle of its bounds. */
  applyTo(object: Object3D, carving: boolean): void {
    object.position.copy(this.center(carving));
    object.quaternion.copy(this.rotation);
    object.scale.setScalar(this.scale * this.model.voxelSize);
  }

  toShape(carving: boolean): Shape & { type: 'model' } {
    const { model, rotation, scale } = this;
    const position = centerOf(model).multiplyScalar(-scale).applyQuaternion(rotation).add(this.center(carving));
    return { type: 'model', model, position, rotation, scale };
  }

  private get extent(): Vector3 {
    return new Vector3().subVectors(this.model.bounds.max, this.model.bounds.min);
  }

  private get scale(): number {
    return this.size / Math.max(...this.extent);
  }

  private get height(): number {
    return this.scale * Math.abs(this.extent.applyQuaternion(this.tiltRotation).y);
  }

  private get rotation(): Quaternion {
    const radians = MathUtils.degToRad(this.turnDegrees);
    return new Quaternion().setFromAxisAngle(UP, radians).multiply(this.tiltRotation).premultiply(this.frame);
  }

  /** A stamp stands on the anchor. A carving is sunk halfway, which works on a wall as on a floor. */
  private center(carving: boolean): Vector3 {
    return this.anchor
      .clone()
      .addScaledVector(UP.clone().applyQuaternion(this.frame), carving ? 0 : (0.5 - SUNK) * this.height);
  }
}
