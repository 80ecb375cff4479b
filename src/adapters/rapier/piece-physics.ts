// Rapier as the physics engine of destruction.

import type { KarstError } from '../../base/error.js';
import type { Vec3 } from '../../base/maths/vector.js';
import type { ContactMaterial } from '../../features/colliders/contact-material.js';
import type { PieceShape } from '../../features/destruction/geometry/piece-data.js';
import type {
  BodyState,
  PhysicsListener,
  PiecePhysics,
  PushableBody,
  RigidBody,
} from '../../features/destruction/physics.js';
import { checkHandle } from './check.js';
import { boundsOfBody } from './measure.js';
import { type PhysicsContext, RapierRigidBody } from './rigid-body.js';

export class RapierPiecePhysics implements PiecePhysics {
  listener: PhysicsListener | null = null;

  constructor(
    private readonly context: PhysicsContext,
    readonly checkOpen: () => void,
  ) {}

  get timestep(): number {
    return this.context.rapierWorld.timestep;
  }

  get gravity(): Vec3 {
    return this.context.rapierWorld.gravity;
  }

  get lengthUnit(): number {
    return this.context.rapierWorld.lengthUnit;
  }

  get terrainSkin(): number {
    return this.context.terrain.skin;
  }

  get origin(): Vec3 {
    return this.context.origin.position;
  }

  get range(): number {
    return this.context.origin.range;
  }

  createBody(shape: PieceShape, state: BodyState, material: ContactMaterial): RigidBody {
    return new RapierRigidBody(this.context, shape, state, material);
  }

  forEachGameBody(visit: (body: PushableBody) => void): void {
    const { rapierWorld, tracker, origin } = this.context;
    rapierWorld.forEachRigidBody((body) => {
      if (!body.isDynamic() || !tracker.waiting.isEnabled(body) || tracker.pieces.has(body)) return;
      visit({
        center: origin.toWorld(body.worldCom()),
        mass: body.mass(),
        halfSize: () => boundsOfBody(body).half,
        applyImpulse: (impulse) => body.applyImpulse(impulse, true),
      });
    });
  }

  colliderIdOf(collider: unknown): number {
    return checkHandle(collider);
  }

  outOfRangeError(point: Vec3): KarstError {
    const remedy = 'It is held still until you move the origin near it with `physics.setOrigin`.';
    return this.context.origin.tooFarError('A piece', point, remedy);
  }
}
