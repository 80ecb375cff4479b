// Loads the physics for a world's loose pieces, and makes edits wait for it.
import type { World } from 'karst';
import type { Destruction } from 'karst/rapier';
import type { Player } from '../player/player.js';
import type { Geography } from '../world/presets.js';
import { loadRapier, type Rapier } from './rapier.js';
import { Simulation } from './simulation.js';

/** Seconds of play before Rapier is fetched, which spares the first frames, and before a failed fetch is retried. */
const [LOAD_DELAY, RETRY] = [1, 5];
/** The first delay is this many times as long while the picture loads. */
const PATIENCE = 5;
/** Seconds of play for which edits wait for Rapier. */
const MAX_WAIT = 5;
const MEANWHILE = 'You can go on, but nothing falls until it has loaded.';

interface PiecesListeners {
  /** Edits have begun to wait for the physics, or have stopped. */
  onWait(isWaiting: boolean): void;
  onNotice(text: string, kind: 'info' | 'warning'): void;
  onError(error: unknown): void;
}

/** The loose pieces of one world. It loads the physics when the game is under way, or when that is first needed. */
export class Pieces {
  /** Resolves once the physics is running, however many downloads that takes. */
  readonly loaded: Promise<Destruction>;
  private markLoaded!: (destruction: Destruction) => void;
  private simulation?: Simulation;
  /** Infinity while Rapier is loading, and once it has loaded. */
  private secondsToLoad = LOAD_DELAY;
  private secondsToWait = MAX_WAIT;
  private waiting?: (() => void)[];
  private warning?: string;
  private isClosed = false;

  constructor(
    private readonly world: World,
    private readonly preset: Geography,
    private readonly player: Pick<Player, 'walker' | 'pose'>,
    private readonly listeners: PiecesListeners,
  ) {
    this.loaded = new Promise((resolve) => {
      this.markLoaded = resolve;
    });
  }

  /** Undefined until Rapier has loaded. */
  get destruction(): Destruction | undefined {
    return this.simulation?.destruction;
  }

  /** Await this before an edit that may make pieces. Gives undefined if Rapier's first download fails or is late. */
  async ready(): Promise<Destruction | undefined> {
    if (this.secondsToWait > 0) {
      if (this.secondsToLoad < Infinity) void this.load();
      if (!this.waiting) this.listeners.onWait(true);
      const waiting = this.waiting ?? [];
      this.waiting = waiting;
      await new Promise<void>((resume) => waiting.push(resume));
    }
    this.simulation?.follow(this.player.pose.eye);
    return this.destruction;
  }

  update(seconds: number, isPictureLoading = false): void {
    const { simulation } = this;
    const { walker, pose } = this.player;
    this.secondsToLoad -= isPictureLoading && !this.warning ? seconds / PATIENCE : seconds;
    if (this.secondsToLoad <= 0) void this.load();
    if (this.waiting) this.secondsToWait -= seconds;
    if (this.waiting && this.secondsToWait <= 0) this.warn(`The physics is slow to load. ${MEANWHILE}`);
    simulation?.advance(seconds, pose.eye);
    const wayOut = simulation?.wayOut(walker.position);
    if (wayOut) walker.moveTo(wayOut);
  }

  /** Lets waiting and later edits go ahead, with or without the physics. */
  stopWaiting(): void {
    const { waiting } = this;
    [this.waiting, this.secondsToWait] = [undefined, 0];
    if (!waiting) return;
    this.listeners.onWait(false);
    for (const resume of waiting) resume();
  }

  /** Call it before the world is disposed. */
  close(): void {
    this.isClosed = true;
    this.stopWaiting();
    this.simulation?.dispose();
    this.simulation = undefined;
  }

  private warn(text: string): void {
    this.stopWaiting();
    if (text !== this.warning) this.listeners.onNotice(text, 'warning');
    this.warning = text;
  }

  private async load(): Promise<void> {
    this.secondsToLoad = Infinity;
    const rapier = await loadRapier().catch(() => null);
    if (this.isClosed) return;
    if (rapier) return this.start(rapier);
    this.secondsToLoad = RETRY;
    this.warn(`The physics could not be downloaded, and the demo keeps trying. ${MEANWHILE}`);
  }

  private start(rapier: Rapier): void {
    const { listeners } = this;
    this.stopWaiting();
    try {
      this.simulation = new Simulation(rapier, this.world, this.preset, this.player.pose.eye);
      const { destruction } = this.simulation;
      destruction.on('error', listeners.onError);
      if (this.warning) listeners.onNotice('The physics has loaded', 'info');
      this.markLoaded(destruction);
    } catch (error) {
      listeners.onError(error);
    }
  }
}
