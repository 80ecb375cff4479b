// Goes through all that is followed in a Rapier world, and keeps a claim on the ground for each.
import type { KarstError } from '../../base/error.js';
import { middleOf } from '../../base/maths/box.js';
import { length, subtract, type Vec3, ZERO } from '../../base/maths/vector.js';
import type { Sweep } from '../../features/colliders/swept-blocks.js';
import type { SampleBox } from '../../volume/sample-box.js';
import { hasEntered } from './blind-move.js';
import { Claim } from './held-tiles.js';
import { type Outline, outlineOfCollider, placed } from './measure.js';
import type { Body, Collider, RapierWorld, SoftBody, Vehicle } from './rapier-api.js';
import { reachOfControlled, reachOfSoft, type Step } from './reach.js';
import type { Ground } from './terrain-colliders.js';
import { type BurialRules, Follower } from './tracked-body.js';

/** In Rapier's length units a second. */
const TOP_SPEED = 400;
/** In voxels: room for being pushed by another body within the step. */
const SLACK = 1;

export interface Rules extends BurialRules {
  readonly margin: number;
  follow(body: Body): boolean;
}

interface Entry {
  readonly claim: Claim;
  /** The last update that found it in the Rapier world. */
  seenAt: number;
  /** Of a rigid body. */
  follower?: Follower;
  /** Of a collider without a body, in the world. */
  lastPosition?: Vec3;
}

export class Tracker {
  /** Colliders without a body: one request for each call, so that each can be taken back alone. */
  readonly colliders = new Set<{ readonly collider: Collider }>();
  /** The bodies of pieces, which always get ground, and whose shapes never change. */
  readonly pieces = new Map<Body, Outline>();
  private readonly entries = new Map<Body | SoftBody | Collider, Entry>();
  private readonly voxelSize: number;

  constructor(
    private readonly rapierWorld: RapierWorld,
    private readonly ground: Ground,
    private readonly rules: Rules,
  ) {
    this.voxelSize = rules.surface.kernel.image.voxelSize;
  }

  markEdited(changed: readonly SampleBox[]): void {
    this.ground.markEdited(changed);
    for (const { claim } of this.entries.values()) claim.markEdited(changed);
  }

  update(): void {
    const { rapierWorld, ground, rules } = this;
    const { origin } = rules;
    ground.now++;
    const step = this.nextStep();
    const vehicles = new Map<Body, Vehicle>();
    for (const vehicle of rapierWorld.vehicleControllers) vehicles.set(vehicle.chassis(), vehicle);
    const hasCharacters = rapierWorld.characterControllers.size > 0;
    const edited: [Body | SoftBody, Claim][] = [];
    let refusal = null as KarstError | null;
    const cover = (claim: Claim, sweep: Sweep | null): void => {
      if (sweep) refusal = claim.cover(sweep) ?? refusal;
    };

    rapierWorld.forEachRigidBody((body) => {
      if (body.isFixed() || !body.isEnabled()) return;
      const piece = this.pieces.get(body);
      if (!piece && (body.isSoftFrame() || !rules.follow(body))) return;
      const entry = this.see(body);
      const { claim } = entry;
      entry.follower ??= new Follower(body, rules, piece);
      if (claim.isEdited) edited.push([body, claim]);
      if (hasCharacters && !body.isDynamic()) entry.follower.undoBlindMove(claim.newColliders);
      cover(claim, entry.follower.reach(step, claim.isEdited, vehicles.get(body)));
      const { position } = entry.follower;
      if (!piece && origin.isTooFar(position) && !body.isSleeping())
        refusal ??= origin.refusalFor(position, body.linvel());
    });
    rapierWorld.forEachSoftBody((body) => {
      if (!rules.follow(body.rootBody())) return;
      const isKnown = this.entries.has(body);
      const { claim } = this.see(body);
      if (claim.isEdited) edited.push([body, claim]);
      if (isKnown && !claim.isEdited && body.isSleeping()) return;
      const sweep = reachOfSoft(body, origin.position, step);
      cover(claim, sweep);
      refusal ??= origin.refusalFor(middleOf(sweep), body.rootBody().linvel());
    });
    for (const request of this.colliders) {
      const { collider } = request;
      if (!collider.isValid()) {
        this.colliders.delete(request);
        continue;
      }
      cover(this.see(collider).claim, this.reachOfCollider(collider, step));
      if (collider.isEnabled()) refusal ??= origin.refusalFor(origin.toWorld(collider.translation()), ZERO);
    }

    this.releaseUnseen();
    ground.finishUpdate();
    // Rapier wakes what touched a changed collider, but a vehicle only stands on rays.
    for (const [body, claim] of edited) if (claim.isReshaped) body.wakeUp();
    if (refusal) throw refusal;
  }

  dispose(): void {
    this.entries.clear();
    this.colliders.clear();
    this.ground.dispose();
  }

  private nextStep(): Step {
    const { timestep, gravity, lengthUnit, integrationParameters } = this.rapierWorld;
    const { voxelSize } = this;
    const prediction = integrationParameters.normalizedPredictionDistance * lengthUnit;
    const margin = this.rules.margin + SLACK * voxelSize + prediction + this.ground.skin;
    return { seconds: timestep, gravity, voxelSize, topSpeed: TOP_SPEED * lengthUnit, margin };
  }

  private see(subject: Body | SoftBody | Collider): Entry {
    let entry = this.entries.get(subject);
    if (!entry) {
      entry = { claim: new Claim(this.ground, this.voxelSize), seenAt: 0 };
      this.entries.set(subject, entry);
    }
    entry.seenAt = this.ground.now;
    return entry;
  }

  private reachOfCollider(collider: Collider, step: Step): Sweep {
    const entry = this.see(collider);
    const { lastPosition, claim } = entry;
    const { origin } = this.rules;
    const last = lastPosition && origin.toRapier(lastPosition);
    if (last && hasEntered([collider], subtract(collider.translation(), last), claim.newColliders)) {
      collider.setTranslation(last);
    }
    const position = origin.toWorld(collider.translation());
    const moved = length(subtract(position, lastPosition ?? position));
    entry.lastPosition = position;
    return reachOfControlled(placed(outlineOfCollider(collider), position, collider.rotation()), moved, step);
  }

  private releaseUnseen(): void {
    this.entries.forEach(({ claim, seenAt }, subject) => {
      if (seenAt === this.ground.now) return;
      claim.release();
      this.entries.delete(subject);
    });
  }
}
