// Cross-fades a change of LOD. The renderer draws the old and the new chunks on complementary sets of pixels.
import type { Chunk } from '../../terrain/chunk.js';

export const FADE_SIDES = ['leaving', 'entering'] as const;
export type FadeSide = (typeof FADE_SIDES)[number];

/** After this many updates with no frame drawn, fades are skipped, so that a loop that waits on `pending` ends. */
const MAX_UNSEEN_UPDATES = 8;

/** What a renderer must do to show fades. */
export interface FadeSink {
  readonly canFade: boolean;
  /** Whether the terrain was drawn since the last call. */
  takeWasDrawn(): boolean;
  /** Draws the chunk only on the pixels of its side. */
  showFading(chunk: Chunk, side: FadeSide, castsShadow: boolean): void;
  /** Gives this share of the pixels to the entering side. */
  setFadeProgress(share: number): void;
  endFade(): void;
  show(chunk: Chunk): void;
  erase(chunk: Chunk): void;
}

/**
 * Fades one swap at a time. Shadows need a closed surface, so the old chunks cast them until half way, then the new.
 */
export class Fade {
  private entering: ReadonlyMap<number, Chunk> = new Map();
  private leaving: readonly Chunk[] = [];
  private progress = 1;
  private lastTime = -Infinity;
  /** How much the last frame's duration adds to `progress`. */
  private progressPerFrame = 1;
  private unseenUpdates = Infinity;

  constructor(
    private readonly sink: FadeSink,
    private readonly seconds: number,
  ) {}

  get isRunning(): boolean {
    return this.progress < 1;
  }

  isEntering({ id }: Chunk): boolean {
    return this.entering.has(id);
  }

  /** Call this once in each update, before the swap queue advances. `time` is in seconds. */
  advance(time: number): void {
    const { sink } = this;
    this.unseenUpdates = sink.takeWasDrawn() ? 0 : this.unseenUpdates + 1;
    const isWanted = sink.canFade && this.unseenUpdates < MAX_UNSEEN_UPDATES;
    this.progressPerFrame = isWanted ? (time - this.lastTime) / this.seconds : 1;
    this.lastTime = time;
    if (this.isRunning) this.moveTo(this.progress + this.progressPerFrame);
  }

  /** A fade starts with one frame's progress, so a frame that lasts as long as a fade shows the swap at once. */
  start(entering: ReadonlyMap<number, Chunk>, leaving: readonly Chunk[]): void {
    [this.entering, this.leaving] = [entering, leaving];
    this.progress = -1;
    // `canFade` is read again, because the swap may have brought the first chunk of a LOD with another material.
    this.moveTo(this.sink.canFade ? this.progressPerFrame : 1);
  }

  finish(): void {
    if (this.isRunning) this.moveTo(1);
  }

  private moveTo(progress: number): void {
    const { sink, entering, leaving } = this;
    const isNew = progress >= 0.5;
    const shadowsChange = this.progress < 0 || isNew !== this.progress >= 0.5;
    this.progress = progress;
    if (progress >= 1) {
      sink.endFade();
      for (const chunk of leaving) sink.erase(chunk);
      for (const chunk of entering.values()) sink.show(chunk);
      [this.entering, this.leaving] = [new Map(), []];
      return;
    }
    sink.setFadeProgress(progress);
    if (!shadowsChange) return;
    for (const chunk of leaving) sink.showFading(chunk, 'leaving', !isNew);
    for (const chunk of entering.values()) sink.showFading(chunk, 'entering', isNew);
  }
}
