// The public face of destruction: it checks each call, and passes it on.
import { checkBytes } from '../../../base/bytes.js';
import {
  checkChoice,
  checkInteger,
  checkMembers,
  checkNotNegative,
  checkObject,
  invalid,
} from '../../../base/check.js';
import { KarstError } from '../../../base/error.js';
import { checkRay, DEFAULT_RAY_LENGTH } from '../../../base/limits.js';
import { largestComponent, type Ray, subtract } from '../../../base/maths/vector.js';
import { PieceGeometry } from '../../../features/destruction/geometry/piece-geometry.js';
import { raycastShape } from '../../../features/destruction/geometry/raycast.js';
import type { Dig } from '../../../features/destruction/geometry/types.js';
import { mainMaterial } from '../../../features/destruction/geometry/volumes.js';
import { checkEdit, checkUndoKey } from '../../../terrain/edit/check.js';
import { checkOwnMaterials } from '../../../volume/model/check.js';
import type { SampleBox } from '../../../volume/sample-box.js';
import type { Uncommitted } from '../../../world/extension.js';
import { checkHandle } from '../check.js';
import { type Joint, jointOf } from '../joint.js';
import type { Physics } from '../types.js';
import { Authority } from './authority.js';
import { checkExplosion, checkOptions, checkPlacement, DROP_MEMBERS } from './check.js';
import { Ledger } from './ledger.js';
import { Replica } from './replica.js';
import type { Rig } from './rig.js';
import { Roster } from './roster.js';
import type { Destruction, DestructionOptions, Piece } from './types.js';
import { Watch } from './watch.js';
import { writeMessage } from './wire.js';

const piecesOf = (rigs: Iterable<Rig>): Piece[] => [...rigs].filter((rig) => !rig.heirs).map((rig) => rig.piece);

function raycast(
  { rigs, joint }: Roster,
  ray: Ray,
  options: { maxDistance?: number },
): ReturnType<Destruction['raycast']> {
  const { origin, direction } = checkRay(ray, joint.world.voxelSize);
  const { maxDistance = DEFAULT_RAY_LENGTH } = checkMembers(options, 'options', ['maxDistance']);
  let reach = checkNotNegative(maxDistance, 'maxDistance');
  let nearest = null;
  for (const rig of rigs.values()) {
    const hit = raycastShape(rig.shape, rig.read(), origin, direction, reach);
    if (!hit) continue;
    nearest = { ...hit, piece: rig.piece };
    reach = hit.distance;
  }
  return nearest;
}

function ledgerFor({ host }: Joint): Ledger {
  const ledger = Ledger.of(host);
  if (ledger.isKept) throw taken();
  return ledger;
}

const taken = (): KarstError =>
  new KarstError('invalid-argument', 'This world has a destruction already. Dispose that one first.');

/** Makes what digs cut loose fall, break and settle. `physics.update()` drives it. */
export function createDestruction<GameBody>(
  physics: Physics<GameBody>,
  options: DestructionOptions = {},
): Destruction<GameBody> {
  const joint = jointOf(physics);
  const { world, host } = joint;
  const limits = { voxelSize: world.voxelSize, lastMaterial: host.surface.kernel.image.hardness.length - 1 };
  const settings = checkOptions(options, world);
  if (joint.rider) throw taken();
  const ledger = settings.replica ? null : ledgerFor(joint);
  const roster = new Roster(joint, settings, new PieceGeometry(host, world.materials, settings.densities), ledger);
  const authority = ledger && new Authority(roster, ledger);
  const replica = ledger ? null : new Replica(roster);
  const watch = new Watch(roster, (rig, landing) => {
    const radius = Math.cbrt(rig.shape.volume);
    roster.tell('impact', {
      ...landing,
      point: { ...landing.point },
      radius,
      material: mainMaterial(rig.shape.volumes),
      cause: 'landing',
    });
    authority?.land(rig, landing);
  });
  const preparer = (commit: Uncommitted): Promise<void> | undefined => (authority ?? replica)?.prepare(commit);
  const watcher = (changed: readonly SampleBox[]): void =>
    authority ? authority.merger.markEdited(changed) : replica?.advance();
  const closer = (): void => roster.cutter.dispose();
  const subscriptions = [host.onClose(closer), host.beforeCommit(preparer), host.onCommit(watcher)];

  const inCharge = (call: string): Authority => {
    roster.checkOpen();
    if (authority) return authority;
    throw new KarstError('unsupported', `A replica cannot ${call}. Ask the server to.`);
  };
  const rigOf = (piece: Piece): Rig | undefined => {
    if (typeof piece?.id !== 'number' || !piece.body) throw invalid('piece', 'a piece', piece);
    return roster.byId.get(piece.id);
  };
  const destruction: Destruction = {
    pieces() {
      roster.checkOpen();
      return piecesOf(roster.rigs.values());
    },
    pieceOf(collider) {
      roster.checkOpen();
      return roster.byCollider.get(checkHandle(collider))?.piece ?? null;
    },
    raycast(ray, rayOptions = {}) {
      roster.checkOpen();
      return raycast(roster, ray, rayOptions);
    },
    async drop(model, drop) {
      const { intake } = inCharge('drop');
      checkMembers(drop, 'drop', DROP_MEMBERS);
      const placement = checkPlacement(model, drop, 'drop', world.voxelSize);
      const material = checkInteger(drop.material ?? 0, 'drop.material', 0, limits.lastMaterial);
      checkOwnMaterials(placement.model, 'model', limits.lastMaterial);
      return (await roster.track(intake.drop({ ...placement, material }))).piece;
    },
    async dig(edit) {
      const { intake, breaker } = inCharge('dig');
      checkChoice(checkObject(edit, 'edit').type, 'edit.type', ['dig']);
      const dig = checkEdit(edit, 'edit', limits) as Dig;
      const { removed, rigs } = await roster.track(intake.loading?.then(() => breaker.dig(dig)) ?? breaker.dig(dig));
      return { removed, pieces: piecesOf(rigs) };
    },
    async explode(explosion, editOptions) {
      const { explosions } = inCharge('explode');
      const [blast, undo] = [checkExplosion(explosion, world.voxelSize), checkUndoKey(editOptions)];
      const { edit, removed, rigs } = await roster.track(explosions.explode(blast, undo));
      return { edit, removed, pieces: piecesOf(rigs) };
    },
    async merge(piece) {
      const { merger } = inCharge('merge');
      const rig = rigOf(piece);
      return rig ? await merger.merge(rig) : null;
    },
    remove(piece) {
      inCharge('remove a piece');
      const rig = rigOf(piece);
      if (rig) roster.remove(rig, 'removed');
      roster.announce();
    },
    encode(sent = new Set()) {
      roster.checkOpen();
      if (!(sent instanceof Set) || [...sent].some((key) => typeof key !== 'string')) {
        throw invalid('sent', 'a Set that only `encode` has filled', sent);
      }
      return writeMessage(roster, sent);
    },
    async sync(bytes) {
      roster.checkOpen();
      if (!replica) throw new KarstError('unsupported', 'Only a replica can sync. Make it with `replica: true`.');
      await roster.track(replica.sync(checkBytes(bytes, 'bytes')));
    },
    idle: () => roster.idle(),
    on(event, listener) {
      roster.checkOpen();
      return roster.events.on(event, listener);
    },
    dispose() {
      if (roster.isDisposed) return;
      joint.rider = null;
      for (const unsubscribe of subscriptions) unsubscribe();
      roster.dispose();
      ledger?.leave();
    },
  };
  joint.rider = {
    update() {
      watch.update();
      authority?.update(watch);
      roster.announce();
    },
    beforeShift(origin) {
      for (const rig of roster.rigs.values()) {
        if (largestComponent(subtract(rig.center, origin)) > joint.origin.range) rig.setOutOfRange(true);
      }
    },
    dispose: destruction.dispose,
  };
  return destruction as unknown as Destruction<GameBody>;
}
