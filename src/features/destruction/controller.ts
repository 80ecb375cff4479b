// Decides what becomes of pieces: when they break and when they merge. A server or a game with no network has one, and a
// replica does not.

import type { Uncommitted } from '../../world/extension.js';
import { PieceBreaker } from './breaker.js';
import { Explosions } from './explosions.js';
import { isBreakable } from './geometry/piece-data.js';
import type { LivePieces } from './live-pieces.js';
import { PieceLoader } from './loader.js';
import { PieceMerger } from './merger.js';
import type { Landing, MotionMonitor } from './motion-monitor.js';
import type { PieceBody } from './piece-body.js';
import type { SavedPieces } from './saved-pieces.js';

/** How many landings in a row may break a piece and its fragments, and how much faster each must be than the last. */
const MAX_CRACKS = 3;
const TOUGHENING = 1.2;
const MAX_FRAGMENTS = 8;
/** A piece counts as at least this hard, or it would break under its own weight. */
const LEAST_HARDNESS = 0.05;
/** In seconds: how often to look for pieces at rest, and how often to store the motion of the others. */
const MERGING_PERIOD = 0.1;
const STORING_PERIOD = 2;

export class PieceController {
  readonly loader: PieceLoader;
  readonly breaker: PieceBreaker;
  readonly explosions: Explosions;
  readonly merger: PieceMerger;
  private mergedAt = 0;
  private storedAt = 0;

  constructor(
    private readonly live: LivePieces,
    private readonly saved: SavedPieces,
  ) {
    this.loader = new PieceLoader(live, saved);
    this.breaker = new PieceBreaker(live, saved);
    this.explosions = new Explosions(live, saved, this.loader, this.breaker);
    this.merger = new PieceMerger(live, saved);
    live.onChange = () => {
      if (live.bodies.size > live.settings.maxPieces) this.merger.wake();
    };
    saved.attach(this.loader);
    this.loader.resume();
  }

  /** Called before a commit, which then waits for the shapes of the pieces that it makes. */
  prepare(edit: Uncommitted): Promise<void> | undefined {
    const { request, outcome } = edit;
    if (outcome.yields.detached.length === 0 && !this.explosions.has(request)) return undefined;
    const job = this.loader.prepare(outcome).then(() => this.explosions.prepare(edit));
    return this.live.inBackground(job).then(() => {});
  }

  update(monitor: MotionMonitor): void {
    const { time } = monitor;
    if (time - this.mergedAt >= MERGING_PERIOD && this.live.bodies.size > 0) {
      this.mergedAt = time;
      this.merger.wake();
    }
    if (time - this.storedAt >= STORING_PERIOD && monitor.hasMoved) {
      this.storedAt = time;
      monitor.hasMoved = false;
      this.saved.changed();
    }
  }

  /** Breaks a piece if its landing was hard enough. */
  land(body: PieceBody, { point, speed }: Landing): void {
    const { live, breaker } = this;
    const { settings, geometry } = live;
    const { cracks } = body.entry;
    // The energy needed to break a piece is proportional to its hardness, and so the speed to the square root.
    const toughness = Math.sqrt(Math.max(live.hardnessOf(body.shape.volumes), LEAST_HARDNESS));
    const excess = speed / (settings.breakSpeed * toughness * TOUGHENING ** cracks);
    const room = settings.maxPieces - live.bodies.size;
    if (excess < 1 || cracks >= MAX_CRACKS || body.pendingCuts > 0 || room < 1 || !isBreakable(body.shape)) return;
    const maxCount = Math.min(Math.round(1 + 2 * excess), MAX_FRAGMENTS, room + 1);
    // Voronoi cells grow with this radius and with the hardness. This value makes them fit in the piece, so `maxCount` decides.
    const radius = Math.cbrt(body.shape.volume) / Math.sqrt(toughness);
    const fracture = { point, radius, maxCount, seed: breaker.nextSeed() };
    live.inBackground(
      breaker.apply([body], { isLanding: true, cut: (shape, pose) => geometry.fracture(shape, pose, fracture) }),
    );
  }
}
