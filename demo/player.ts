import { createWalker, type Ray, type Walker, type World } from 'karst';
import { MathUtils, type PerspectiveCamera, Vector3 } from 'three/webgpu';
import type { Input } from './input.js';
import type { Place } from './saving/place.js';
import type { Pose } from './scenery/pose.js';
import { WORLD_EDGE } from './settings.js';

export const EYE_HEIGHT = 1.6;
const DEGREES_PER_PIXEL = 0.12;
/** Metres a second. */
const SPEEDS = { walk: 5, sprint: 11, fly: 30, sprintFly: 160 };
const UP = new Vector3(0, 1, 0);

/** A walker, with the camera as its head. */
export class Player {
  flying = false;
  walker!: Walker;
  private yaw = 0;
  private pitch = 0;
  /** Keeps a tap that begins and ends between two frames. */
  private jumpTapped = false;

  constructor(
    world: World,
    private readonly camera: PerspectiveCamera,
    place: Place,
  ) {
    this.enter(world, place);
  }

  enter(world: World, { pose: { eye, yaw, pitch }, flying }: Place): void {
    this.flying = flying;
    this.walker = createWalker(world, { position: { ...eye, y: eye.y - EYE_HEIGHT } });
    this.yaw = yaw;
    this.pitch = pitch;
    this.placeCamera();
  }

  get pose(): Pose {
    return { eye: this.camera.position.clone(), yaw: this.yaw, pitch: this.pitch };
  }

  get gaze(): Ray {
    return { origin: this.camera.position.clone(), direction: this.camera.getWorldDirection(new Vector3()) };
  }

  look(rightPixels: number, downPixels: number): void {
    this.yaw -= rightPixels * DEGREES_PER_PIXEL;
    this.pitch = MathUtils.clamp(this.pitch - downPixels * DEGREES_PER_PIXEL, -90, 90);
    this.placeCamera();
  }

  jump(): void {
    this.jumpTapped = true;
  }

  update(seconds: number, input: Input): void {
    const { walker, flying } = this;
    const axis = (plus: string, minus: string): number => Number(input.isDown(plus)) - Number(input.isDown(minus));
    const velocity = new Vector3(axis('KeyD', 'KeyA'), 0, axis('KeyS', 'KeyW'));
    if (flying) velocity.applyQuaternion(this.camera.quaternion).addScaledVector(UP, axis('Space', 'KeyC'));
    else velocity.applyAxisAngle(UP, MathUtils.degToRad(this.yaw));
    const [slow, fast] = flying ? [SPEEDS.fly, SPEEDS.sprintFly] : [SPEEDS.walk, SPEEDS.sprint];
    velocity.setLength(input.isDown('ShiftLeft') || input.isDown('ShiftRight') ? fast : slow);

    walker.step(seconds, { velocity, fly: flying, jump: !flying && (this.jumpTapped || input.isDown('Space')) });
    this.jumpTapped = false;
    const inside = new Vector3().copy(walker.position).clampScalar(-WORLD_EDGE, WORLD_EDGE);
    if (!inside.equals(walker.position)) walker.moveTo(inside);
    this.placeCamera();
  }

  private placeCamera(): void {
    this.camera.position.copy(this.walker.position).addScaledVector(UP, EYE_HEIGHT);
    this.camera.rotation.set(MathUtils.degToRad(this.pitch), MathUtils.degToRad(this.yaw), 0, 'YXZ');
  }
}
