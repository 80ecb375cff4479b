import type { Chunk } from '../../terrain/mesh/chunk.js';
import type { Side } from './chunks/dither.js';

/** After this many updates with no frame drawn, nobody is watching, and a loop that waits on `pending` need not spin. */
const MAX_UNSEEN_UPDATES = 8;

export interface FadeSink {
  readonly canFade: boolean;
  /** Whether the terrain was drawn since the last call. */
  takeWasDrawn(): boolean;
  /** Draws the chunk only on the pixels of its side. */
  lend(chunk: Chunk, side: Side, castsShadow: boolean): void;
  /** Gives this share of the pixels to the entering side. */
  mix(share: number): void;
  endFade(): void;
  show(chunk: Chunk): void;
  erase(chunk: Chunk): void;
}

/** One swap at a time dissolves into place. Shadows come from one whole layout: the old, and from half way the new. */
export class Fade {
  private entering: ReadonlyMap<number, Chunk> = new Map();
  private leaving: readonly Chunk[] = [];
  private progress = 1;
  private lastTime = -Infinity;
  /** Of the progress, in the last frame. */
  private stride = 1;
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

  /** Call it once in each update, first. `time` is in seconds. */
  advance(time: number): void {
    const { sink } = this;
    this.unseenUpdates = sink.takeWasDrawn() ? 0 : this.unseenUpdates + 1;
    const isWanted = sink.canFade && this.unseenUpdates < MAX_UNSEEN_UPDATES;
    this.stride = isWanted ? (time - this.lastTime) / this.seconds : 1;
    this.lastTime = time;
    if (this.isRunning) this.moveTo(this.progress + this.stride);
  }

  /** The fade begins a frame in, so with frames as long as a fade there is none. */
  start(entering: ReadonlyMap<number, Chunk>, leaving: readonly Chunk[]): void {
    [this.entering, this.leaving] = [entering, leaving];
    this.progress = -1;
    // The swap may have brought the first page with another material.
    this.moveTo(this.sink.canFade ? this.stride : 1);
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
    sink.mix(progress);
    if (!shadowsChange) return;
    for (const chunk of leaving) sink.lend(chunk, 'leaving', !isNew);
    for (const chunk of entering.values()) sink.lend(chunk, 'entering', isNew);
  }
}
