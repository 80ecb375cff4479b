// Decides which parts of the triangles bound the solid. Parts buried inside it are dropped, so that overlapping pieces
// leave no seam, and parts too thin for the lattice are swollen, so that they survive.
import type { BlockGrid } from '../block-grid.js';
import type { Steps } from '../steps.js';
import { type Corners, Facets, middle, normalOf, triangleCount } from '../triangles.js';
import { BARE, BURIED, SHALLOW, SKIN, Sounding } from './sounding.js';
import { ThicknessGauge } from './thickness.js';

/** In voxels: just over the diagonal of a cell, so a sheet or wire this thick is unbroken however it lies. */
const MIN_THICKNESS = 1.75;
/** Triangles are judged in pieces whose edges are at most this long, in voxels. */
const PIECE_EDGE = 1.5;
/** Within this many voxels of solid, a piece that looks thin is more likely a sharp edge or fine relief. */
const DOUBT_REACH = 2;
/** Swellings are rounded to this, so that the pieces of an even plate merge again. */
const SWELLING_STEP = 1 / 64;
const MAX_SPLITS = 64;

// What becomes of a piece is its swelling, or one of these.
const DROPPED = -1;
const SET_ASIDE = -2;

export function* findFacets(corners: Corners, signs: BlockGrid): Steps<Facets> {
  const sorter = new PieceSorter(corners, signs);
  for (let at = 0; at < corners.length; ) {
    const pause = sorter.piecesJudged + 5000;
    for (; at < corners.length && sorter.piecesJudged < pause; at += 9) sorter.sortTriangle(at);
    yield (0.9 * at) / corners.length;
  }
  for (let piece = 0; piece < sorter.doubtful.count; piece++) {
    sorter.settleDoubt(piece);
    if (piece % 1024 === 0) yield 0.9 + (0.1 * piece) / sorter.doubtful.count;
  }
  return sorter.facets;
}

class PieceSorter {
  readonly facets: Facets;
  /** Each with what becomes of it unless it turns out to be the root of a thin part. */
  readonly doubtful = new Facets();
  piecesJudged = 0;
  private readonly sounding: Sounding;
  private gauge: ThicknessGauge | undefined;
  /** The cells, DOUBT_REACH wide, that hold a piece which is thin beyond doubt. */
  private readonly thinCells = new Set<number>();
  /** The piece in hand, its sibling, and those of its ancestors. */
  private readonly stack = new Float64Array(MAX_SPLITS * 18);

  constructor(
    private readonly corners: Corners,
    private readonly signs: BlockGrid,
  ) {
    this.facets = new Facets(triangleCount(corners));
    this.sounding = new Sounding(signs);
  }

  sortTriangle(at: number): void {
    const { corners, sounding, stack } = this;
    if (normalOf(corners, at, sounding.normal) < 1e-10) return;
    sounding.aim();
    for (let i = 0; i < 9; i++) stack[i] = corners[at + i];
    this.keep(0, this.sortPiece(0, 9));
  }

  /** Thickens a thin part right up to the solid that it grows from. */
  settleDoubt(piece: number): void {
    const { doubtful, sounding } = this;
    this.moveTo(doubtful.corners, piece * 9);
    let fate = doubtful.swellings[piece];
    if (this.isNearThinPart()) {
      normalOf(doubtful.corners, piece * 9, sounding.normal);
      sounding.aim();
      fate = this.swelling();
    }
    if (fate >= 0) this.facets.add(doubtful.corners, piece * 9, fate);
  }

  /** Returns the fate of the whole piece, or SET_ASIDE if its parts have been dealt with one by one. */
  private sortPiece(at: number, free: number): number {
    if (!this.halve(at, free)) return this.judge(at);
    const first = this.sortPiece(free, free + 18);
    const second = this.sortPiece(free + 9, free + 18);
    if (first === second) return first;
    this.keep(free, first);
    this.keep(free + 9, second);
    return SET_ASIDE;
  }

  /** Cuts the longest edge of a piece, unless it is short enough, and writes the two halves from `free` on. */
  private halve(at: number, free: number): boolean {
    const { stack } = this;
    let longest = PIECE_EDGE * PIECE_EDGE;
    let start = -1;
    for (let from = 0; from < 9; from += 3) {
      const to = (from + 3) % 9;
      const dx = stack[at + to] - stack[at + from];
      const dy = stack[at + to + 1] - stack[at + from + 1];
      const dz = stack[at + to + 2] - stack[at + from + 2];
      const squared = dx * dx + dy * dy + dz * dz;
      if (squared <= longest) continue;
      longest = squared;
      start = from;
    }
    if (start < 0) return false;
    const end = (start + 3) % 9;
    for (let i = 0; i < 9; i++) {
      stack[free + i] = stack[at + i];
      stack[free + 9 + i] = stack[at + i];
    }
    for (let axis = 0; axis < 3; axis++) {
      const cut = (stack[at + start + axis] + stack[at + end + axis]) / 2;
      stack[free + end + axis] = cut;
      stack[free + 9 + start + axis] = cut;
    }
    return true;
  }

  private judge(at: number): number {
    const { sounding } = this;
    this.piecesJudged++;
    this.moveTo(this.stack, at);
    if (sounding.nearestLine() === SKIN) return 0;
    const close = sounding.linesAround(1);
    if (close === BURIED) return DROPPED;
    if (sounding.linesAround(DOUBT_REACH) & (SKIN | BURIED)) {
      const isInnerWall = close & BURIED && !(close & (SKIN | SHALLOW));
      this.doubtful.add(this.stack, at, isInnerWall ? DROPPED : 0);
      return SET_ASIDE;
    }
    const swelling = this.swelling();
    if (swelling > 0) this.thinCells.add(this.cellKey(0, 0, 0));
    return swelling;
  }

  private swelling(): number {
    const { sounding } = this;
    this.gauge ??= new ThicknessGauge(this.corners, this.signs.size);
    const thickness = this.gauge.behind(sounding.point, sounding.normal);
    if (thickness >= 1 && sounding.nearestLine() !== BARE) return 0;
    return Math.ceil(Math.max(MIN_THICKNESS - thickness, 0) / 2 / SWELLING_STEP) * SWELLING_STEP;
  }

  private isNearThinPart(): boolean {
    for (let i = 0; i < 27 && this.thinCells.size > 0; i++) {
      if (this.thinCells.has(this.cellKey((i % 3) - 1, (Math.floor(i / 3) % 3) - 1, Math.floor(i / 9) - 1)))
        return true;
    }
    return false;
  }

  private cellKey(dx: number, dy: number, dz: number): number {
    const { point } = this.sounding;
    return (
      (point[0] / DOUBT_REACH + dx) | ((point[1] / DOUBT_REACH + dy) << 10) | ((point[2] / DOUBT_REACH + dz) << 20)
    );
  }

  private moveTo(corners: Corners, at: number): void {
    for (let axis = 0; axis < 3; axis++) this.sounding.point[axis] = middle(corners, at + axis);
  }

  private keep(at: number, fate: number): void {
    if (fate >= 0) this.facets.add(this.stack, at, fate);
  }
}
