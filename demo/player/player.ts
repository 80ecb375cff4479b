import { createWalker, type Ray, type Walker, type World } from 'karst';
import { MathUtils, type PerspectiveCamera, Vector3 } from 'three/webgpu';
import { depthAt, type Land, upAt } from '../scenery/lands.js';
import { carryYaw, levelFrame, type Pose, placeCamera } from '../scenery/pose.js';
import type { Place } from '../world/place.js';
import { WORLD_EDGE } from '../world/settings.js';
import { Climb } from './climb.js';
import { type Gait, gaitOf, isAtSurface, type Steering, velocityOf } from './gaits.js';

export const EYE_HEIGHT = 1.6;
const DEGREES_PER_PIXEL = 0.12;
/** A player who makes less than this share of their way has met a bank. */
const BLOCKED = 0.5;

/** A walker, with the camera as its head. */
export class Player {
  flying = false;
  walker!: Walker;
  private world!: World;
  private land!: Land;
  private climb: Climb | null = null;
  private yaw = 0;
  private pitch = 0;
  /** Keeps a tap that begins and ends between two frames. */
  private jumpTapped = false;

  constructor(private readonly camera: PerspectiveCamera) {}

  enter(world: World, land: Land, { pose, flying }: Place): void {
    const { eye, yaw, pitch } = pose;
    Object.assign(this, { world, land, flying, yaw, pitch, climb: null });
    const position = new Vector3().copy(eye).addScaledVector(upAt(land, eye), -EYE_HEIGHT);
    this.walker = createWalker(world, { position });
    placeCamera(this.camera, land, pose);
  }

  get pose(): Pose {
    return { eye: this.camera.position.clone(), yaw: this.yaw, pitch: this.pitch };
  }

  get gaze(): Ray {
    return { origin: this.camera.position.clone(), direction: this.camera.getWorldDirection(new Vector3()) };
  }

  get gait(): Gait {
    return gaitOf(this.flying, depthAt(this.land, this.walker.position));
  }

  look(rightPixels: number, downPixels: number): void {
    this.yaw -= rightPixels * DEGREES_PER_PIXEL;
    this.pitch = MathUtils.clamp(this.pitch - downPixels * DEGREES_PER_PIXEL, -90, 90);
    placeCamera(this.camera, this.land, this.pose);
  }

  jump(): void {
    this.jumpTapped = true;
  }

  update(seconds: number, steering: Steering): void {
    const { walker, land, pitch } = this;
    const from = this.pose.eye;
    this.move(seconds, steering);
    this.jumpTapped = false;
    const feet = new Vector3().copy(walker.position).clampScalar(-WORLD_EDGE, WORLD_EDGE);
    if (!feet.equals(walker.position)) walker.moveTo(feet);

    const eye = feet.addScaledVector(upAt(land, feet), EYE_HEIGHT);
    this.yaw = carryYaw(land, from, eye, this.yaw);
    placeCamera(this.camera, land, { eye, yaw: this.yaw, pitch });
  }

  private move(seconds: number, steering: Steering): void {
    const { walker, land, gait, pitch } = this;
    const feet = walker.position;
    const [up, depth] = [upAt(land, feet), depthAt(land, feet)];
    const velocity = velocityOf(gait, steering, { pitch, depth }, seconds);
    velocity.applyQuaternion(levelFrame(land, this.pose.eye, this.yaw));
    const heading = velocity.clone().addScaledVector(up, -velocity.dot(up));
    const climbing = this.flying ? null : this.climb?.velocity(feet, heading, seconds);
    if (climbing) {
      walker.step(seconds, { velocity: climbing, up, fly: true });
      return;
    }
    const jump = gait === 'walking' && (this.jumpTapped || steering.rise > 0);
    walker.step(seconds, { velocity, up, fly: gait !== 'walking', jump });

    const progress = new Vector3().subVectors(walker.position, feet).dot(heading);
    const isBlocked = Boolean(steering.forward || steering.right) && progress < BLOCKED * seconds * heading.lengthSq();
    const mayClimb = isBlocked && !this.flying && isAtSurface(depth) && steering.rise >= 0;
    this.climb = mayClimb ? Climb.find(this.world, land, walker.position, heading) : null;
  }
}
