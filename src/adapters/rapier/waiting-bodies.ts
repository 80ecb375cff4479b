// Holds bodies still while their ground is being loaded. They are disabled rather than fixed, so that they keep their
// velocity, and the game can still read and change it.

import type { Body, RapierWorld, SoftBody } from './rapier-api.js';

export class WaitingBodies {
  private bodies: ReadonlySet<Body | SoftBody> = new Set();

  constructor(private readonly rapierWorld: RapierWorld) {}

  get size(): number {
    return this.bodies.size;
  }

  has(body: Body | SoftBody): boolean {
    return this.bodies.has(body);
  }

  /** Whether the game wants the body simulated. */
  isEnabled(body: Body | SoftBody): boolean {
    return body.isEnabled() || this.bodies.has(body);
  }

  /** Holds these bodies, and lets all others go on. */
  set(bodies: ReadonlySet<Body | SoftBody>): void {
    for (const body of this.bodies) if (!bodies.has(body) && this.exists(body)) body.setEnabled(true);
    for (const body of bodies) if (body.isEnabled()) body.setEnabled(false);
    this.bodies = bodies;
  }

  private exists(body: Body | SoftBody): boolean {
    return 'rootBody' in body ? body.isValid() : this.rapierWorld.getRigidBody(body.handle) === body;
  }
}
