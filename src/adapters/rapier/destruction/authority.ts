// The side that decides what becomes of pieces: a server, or a game with no network.

import { isBreakable } from '../../../features/destruction/geometry/volumes.js';
import type { Uncommitted } from '../../../world/extension.js';
import { Breaker } from './breaker.js';
import { Explosions } from './explosions.js';
import { Intake } from './intake.js';
import type { Ledger } from './ledger.js';
import { Merger } from './merger.js';
import type { Rig } from './rig.js';
import type { Roster } from './roster.js';
import type { Landing, Watch } from './watch.js';

/** How many landings in a row may break a piece and its heirs, and how much faster each must be than the last. */
const MAX_CRACKS = 3;
const TOUGHENING = 1.2;
const MAX_FRAGMENTS = 8;
/** Anything softer would break under its own weight. */
const LEAST_HARDNESS = 0.05;
/** In seconds: how often pieces at rest are looked for, and how often the motion of the others is stored. */
const MERGING_PERIOD = 0.1;
const STORING_PERIOD = 2;

export class Authority {
  readonly intake: Intake;
  readonly breaker: Breaker;
  readonly explosions: Explosions;
  readonly merger: Merger;
  private mergedAt = 0;
  private storedAt = 0;

  constructor(
    private readonly roster: Roster,
    private readonly ledger: Ledger,
  ) {
    this.intake = new Intake(roster, ledger);
    this.breaker = new Breaker(roster, ledger);
    this.explosions = new Explosions(roster, ledger, this.intake, this.breaker);
    this.merger = new Merger(roster, ledger);
    roster.onChange = () => {
      if (roster.rigs.size > roster.settings.maxPieces) this.merger.wake();
    };
    ledger.keep(this.intake);
    this.intake.resume();
  }

  prepare(edit: Uncommitted): Promise<void> | undefined {
    const { request, outcome } = edit;
    if (outcome.yields.detached.length === 0 && !this.explosions.has(request)) return undefined;
    const job = this.intake.prepare(outcome).then(() => this.explosions.prepare(edit));
    return this.roster.inBackground(job).then(() => {});
  }

  update(watch: Watch): void {
    const { time } = watch;
    if (time - this.mergedAt >= MERGING_PERIOD && this.roster.rigs.size > 0) {
      this.mergedAt = time;
      this.merger.wake();
    }
    if (time - this.storedAt >= STORING_PERIOD && watch.hasMoved) {
      this.storedAt = time;
      watch.hasMoved = false;
      this.ledger.changed();
    }
  }

  land(rig: Rig, { point, speed }: Landing): void {
    const { roster, breaker } = this;
    const { settings, cutter } = roster;
    const { cracks } = rig.entry;
    // The energy that it takes follows the hardness.
    const toughness = Math.sqrt(Math.max(roster.hardnessOf(rig.shape.volumes), LEAST_HARDNESS));
    const excess = speed / (settings.breakSpeed * toughness * TOUGHENING ** cracks);
    const room = settings.maxPieces - roster.rigs.size;
    if (excess < 1 || cracks >= MAX_CRACKS || rig.cuts > 0 || room < 1 || !isBreakable(rig.shape)) return;
    const maxCount = Math.min(Math.round(1 + 2 * excess), MAX_FRAGMENTS, room + 1);
    // Cells grow with this radius and with the hardness. So they always fit in the piece, and the count decides.
    const radius = Math.cbrt(rig.shape.volume) / Math.sqrt(toughness);
    const fracture = { point, radius, maxCount, seed: breaker.nextSeed() };
    roster.inBackground(
      breaker.apply([rig], { isLanding: true, cut: (shape, pose) => cutter.fracture(shape, pose, fracture) }),
    );
  }
}
