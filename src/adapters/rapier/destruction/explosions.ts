// An explosion: one edit for the crater, fragments of the ground and of pieces, and a push on all that can move.

import { widened } from '../../../base/maths/box.js';
import { toLocal, toWorld } from '../../../base/maths/rotation.js';
import { add, clamp, length, scale, subtract, type Vec3, ZERO } from '../../../base/maths/vector.js';
import type { Blast, Scattering } from '../../../features/destruction/geometry/types.js';
import { isCrumb } from '../../../features/destruction/geometry/volumes.js';
import type { EditRequest } from '../../../terrain/edit/editor.js';
import type { Detached, EditOptions, EditResult } from '../../../terrain/edit/types.js';
import { countAsAdded } from '../../../terrain/edit/yields/balance.js';
import { materialAt } from '../../../terrain/query/samples.js';
import type { ModelData } from '../../../volume/model/model.js';
import type { Uncommitted } from '../../../world/extension.js';
import type { Breaker, Remains } from './breaker.js';
import type { Intake } from './intake.js';
import type { Ledger } from './ledger.js';
import { pushBody, pushPiece, WIND } from './push.js';
import type { Rig } from './rig.js';
import type { Roster } from './roster.js';

/** Fragments of the ground or of one piece; and of all the pieces, though each may at least be halved. */
const MAX_FRAGMENTS = 24;
const MAX_TOTAL = 96;
/**
 * Ejecta come from this share of a crater's radius, or from this many voxels if that is more. Nearer its wall, they would
 * catch on it, fall back, and fill the crater again.
 */
const THROWN = { share: 0.7, voxels: 3 };

interface Charge {
  readonly blast: Blast;
  /** All that its edit detached, and those of them that are ejecta. */
  detached: readonly Detached[];
  readonly ejecta: Set<Detached>;
}

/** Opposite to where the ejecta lie on the whole. */
function mouthOf(ejecta: readonly Rig[], { position }: Blast): Vec3 {
  const moments = ejecta.map((rig) => scale(subtract(position, rig.center), rig.shape.volume));
  const total = moments.reduce(add, ZERO);
  // Of a half ball, the moments add up to half their lengths.
  const open = moments.reduce((sum, moment) => sum + length(moment), 0) / 2;
  return length(total) > 0 ? scale(total, 1 / Math.max(open, length(total))) : ZERO;
}

/** What is left of a blast for the fragments that it has torn out. */
const spentOn = (blast: Blast, hardness: number): Blast => ({
  ...blast,
  strength: Math.min(0.75 * (blast.strength / Math.max(hardness, 1)) ** 0.25, blast.strength),
});

export class Explosions {
  private readonly charges = new WeakMap<EditRequest, Charge>();

  constructor(
    private readonly roster: Roster,
    private readonly ledger: Ledger,
    private readonly intake: Intake,
    private readonly breaker: Breaker,
  ) {}

  async explode(blast: Blast, undo: EditOptions['undo']): Promise<Remains & { edit: EditResult }> {
    const { roster, intake } = this;
    const { host } = roster.joint;
    const request = { edits: roster.cutter.crater(blast) };
    const charge: Charge = { blast, detached: [], ejecta: new Set() };
    this.charges.set(request, charge);
    const struck = new Set<Rig>();
    let material = 0;
    // In turn, so that it also strikes what earlier edits cut loose.
    const breaking = host.inTurn(async () => {
      material = materialAt(host.surface, blast.position);
      if (intake.loading) await intake.loading;
      return this.breakPieces(blast, struck, charge);
    });
    const digging = host.edit(request, undo).then((edit) => {
      const rigs = roster.isOpen ? this.pushAll(charge, struck) : [];
      const { position: point, radius, strength } = blast;
      roster.tell('impact', { point: { ...point }, speed: WIND * strength, radius, material, cause: 'explosion' });
      roster.announce();
      return { edit: edit as EditResult, rigs };
    });
    await Promise.allSettled([breaking, digging]);
    const [{ edit, rigs }, remains] = await Promise.all([digging, breaking]);
    return { edit, removed: remains.removed, rigs: [...rigs, ...remains.rigs] };
  }

  has(request: EditRequest): boolean {
    return this.charges.has(request);
  }

  /** Before the commit, and after its crumbs have gone: part of what the crater removed flies out of it instead. */
  async prepare({ request, outcome: { yields }, before, after }: Uncommitted): Promise<void> {
    const charge = this.charges.get(request);
    if (!charge) return;
    charge.detached = yields.detached;
    if (before === after || this.room < 1) return;
    const excavation = { before, after, detached: yields.detached as { model: ModelData; position: Vec3 }[] };
    const { blast } = charge;
    const { cutter, joint } = this.roster;
    const reach = blast.radius * Math.sqrt(Math.min(blast.strength / this.roster.hardnessOf(yields.removed), 1));
    const radius = Math.min(Math.max(THROWN.share * reach, THROWN.voxels * joint.world.voxelSize), blast.radius);
    let ejecta = await cutter.ejecta(excavation, { ...blast, radius }, this.scattering());
    // A blast that only grazes the ground has none so near.
    if (ejecta.length === 0 && radius < blast.radius)
      ejecta = await cutter.ejecta(excavation, blast, this.scattering());
    for (const { shape, position } of ejecta) {
      if (isCrumb(shape)) continue;
      const origin = { model: shape.model, position, volumes: shape.volumes };
      this.intake.shapes.set(origin, shape);
      charge.ejecta.add(origin);
      yields.detached.push(origin);
      countAsAdded(yields, shape.volumes);
    }
  }

  /** How many more fragments there may be. Merges make room for one blast, but could not keep up with a salvo. */
  private get room(): number {
    const { rigs, settings } = this.roster;
    return settings.maxPieces + Math.min(MAX_FRAGMENTS, settings.maxPieces) - rigs.size;
  }

  private scattering(among = 1): Scattering {
    const { room, roster } = this;
    const share = clamp(Math.floor(Math.min(room, MAX_TOTAL) / among), room > 1 ? 2 : 1, MAX_FRAGMENTS);
    return { seed: this.breaker.nextSeed(), maxCount: Math.min(share, roster.settings.maxPieces) };
  }

  private breakPieces(blast: Blast, struck: Set<Rig>, { detached }: Charge): Promise<Remains> {
    const { position, radius } = blast;
    const rigs = this.breaker.near(widened({ min: position, max: position }, radius));
    const older = rigs.filter(({ entry }) => !entry.family || !detached.includes(entry.family.origin));
    for (const rig of older) struck.add(rig);
    return this.breaker.apply(older, {
      cut: (shape, pose) => this.roster.cutter.blast(shape, pose, blast, this.scattering(older.length)),
      after: (rig, pose) => {
        struck.add(rig);
        // The piece has flown on meanwhile, and takes the blast with it.
        const left = older.includes(rig) ? blast : spentOn(blast, this.roster.hardnessOf(rig.shape.volumes));
        pushPiece(rig, { ...left, position: toWorld(rig.read(), toLocal(pose, position)) });
      },
    });
  }

  /** Returns the pieces that the crater made. */
  private pushAll({ blast, detached, ejecta }: Charge, struck: ReadonlySet<Rig>): Rig[] {
    const { rapierWorld, tracker, origin } = this.roster.joint;
    rapierWorld.forEachRigidBody((body) => {
      if (body.isDynamic() && body.isEnabled() && !tracker.pieces.has(body)) pushBody(body, blast, origin);
    });
    const rigs = [...this.roster.rigs.values()].filter((rig) => rig.hasBody && !struck.has(rig));
    const isFrom = (rig: Rig, origins: readonly Detached[]): boolean =>
      origins.includes(rig.entry.family?.origin as Detached);
    const thrown = rigs.filter((rig) => isFrom(rig, [...ejecta]));
    const mouth = mouthOf(thrown, blast);
    for (const rig of rigs) {
      const isFar = length(subtract(rig.center, blast.position)) > 2 * blast.radius + rig.radius;
      // A merge goes on, unless the blast is near and it can still be called off.
      if (rig.isFrozen && (isFar || this.ledger.merging === rig.entry)) continue;
      rig.thaw();
      if (thrown.includes(rig)) pushPiece(rig, spentOn(blast, this.roster.hardnessOf(rig.shape.volumes)), mouth);
      else pushPiece(rig, blast);
    }
    return rigs.filter((rig) => isFrom(rig, detached));
  }
}
