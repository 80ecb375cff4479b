// The pieces of one world, in Rapier.
import type RAPIER from '@dimforge/rapier3d-compat';
import type { Vec3, World } from 'karst';
import { createDestruction, createPhysics, type Destruction, type Physics } from 'karst/rapier';
import { Vector3 } from 'three/webgpu';
import { type Geography, GRAVITY, upAt } from '../world/presets.js';
import type { Rapier } from './rapier.js';

/** Limits on the physics of one frame. Beyond them, the pieces slow down rather than the game. */
const MAX_STEPS = 6;
const MAX_MILLISECONDS = 12;
/** The player is two balls, at these metres above the feet. Pieces of fewer cubic metres do not push them. */
const [BODY, BODY_RADIUS, LEAST_OBSTACLE] = [[0.45, 1.35], 0.45, 4];
/** Metres that the player may stray before the physics origin follows: Rapier's floats are coarse far from it. */
const ORIGIN_RANGE = 1000;
const NO_ROTATION = { x: 0, y: 0, z: 0, w: 1 };

export class Simulation {
  readonly destruction: Destruction<RAPIER.RigidBody>;
  private readonly rapier: RAPIER.World;
  private readonly physics: Physics<RAPIER.RigidBody>;
  private readonly ball: RAPIER.Ball;
  private owedSeconds = 0;

  constructor(
    library: Rapier,
    world: World,
    private readonly preset: Geography,
    eye: Vec3,
  ) {
    this.rapier = new library.World({ x: 0, y: -GRAVITY, z: 0 });
    this.ball = new library.Ball(BODY_RADIUS);
    this.physics = createPhysics(world, library, this.rapier, {
      friction: 0.9,
      origin: new Vector3().copy(eye).round(),
    });
    this.destruction = createDestruction(this.physics, { restTime: 6, breakSpeed: 9 });
  }

  follow(eye: Vec3): void {
    const place = new Vector3().copy(eye).round();
    if (place.distanceTo(this.physics.origin) > ORIGIN_RANGE) this.physics.setOrigin(place);
  }

  advance(seconds: number, eye: Vec3): void {
    const { rapier } = this;
    this.owedSeconds += seconds;
    // Rounded, so that frames of about one step get one each.
    const steps = Math.round(this.owedSeconds / rapier.timestep);
    this.owedSeconds -= steps * rapier.timestep;
    const deadline = performance.now() + MAX_MILLISECONDS;
    for (let step = 0; step < Math.min(steps, MAX_STEPS); step++) {
      this.follow(eye);
      if (this.preset.center) this.pullToCenter(eye);
      this.physics.update();
      rapier.step();
      if (performance.now() > deadline) break;
    }
  }

  /** Where a player's feet must go to be clear of the larger pieces. Null if they are. */
  wayOut(feet: Vec3): Vec3 | null {
    const { rapier, destruction, ball } = this;
    if (!this.hasObstacles) return null;
    const up = new Vector3().copy(upAt(this.preset, feet));
    const moved = new Vector3().copy(feet);
    const isObstacle = (collider: RAPIER.Collider): boolean =>
      (destruction.pieceOf(collider)?.volume ?? 0) > LEAST_OBSTACLE;
    for (const height of BODY) {
      const middle = (): Vector3 => moved.clone().sub(this.physics.origin).addScaledVector(up, height);
      const touched: RAPIER.Collider[] = [];
      rapier.intersectionsWithShape(middle(), NO_ROTATION, ball, (collider) => touched.push(collider) > 0);
      for (const collider of touched.filter(isObstacle)) {
        const contact = collider.contactShape(ball, middle(), NO_ROTATION, 0);
        if (!contact) continue;
        const outward = new Vector3().copy(contact.normal1);
        // What comes down on the player pushes them aside, and not into the ground.
        if (outward.dot(up) < 0) outward.projectOnPlane(up);
        moved.addScaledVector(outward, -contact.distance);
      }
    }
    return moved.equals(feet as Vector3) ? null : moved;
  }

  /** Frees the physics. The pieces stay saved in the world. */
  dispose(): void {
    this.destruction.dispose();
    this.physics.dispose();
    this.rapier.free();
  }

  private get hasObstacles(): boolean {
    for (const { volume } of this.destruction.pieces()) if (volume > LEAST_OBSTACLE) return true;
    return false;
  }

  /**
   * Rapier has one gravity for all bodies. It is set to the player's, and each piece gets the difference as an impulse.
   */
  private pullToCenter(eye: Vec3): void {
    const { rapier, preset } = this;
    const gravityAt = (point: Vec3): Vector3 => new Vector3().copy(upAt(preset, point)).multiplyScalar(-GRAVITY);
    const shared = gravityAt(eye);
    rapier.gravity = shared;
    for (const { body, mass } of this.destruction.pieces()) {
      if (body.isSleeping()) continue;
      body.applyImpulse(
        gravityAt(new Vector3().addVectors(body.worldCom(), this.physics.origin))
          .sub(shared)
          .multiplyScalar(mass * rapier.timestep),
        false,
      );
    }
  }
}
