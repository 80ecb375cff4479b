import type { World } from 'karst';
import type { Destruction } from 'karst/rapier';
import type { Player } from '../player/player.js';
import type { Land } from '../scenery/lands.js';
import type { Simulation } from './simulation.js';

/** Seconds of play before Rapier is fetched unasked: the first frames have enough to do. */
const HEAD_START = 1;
/** Seconds of play that edits wait for it. */
const PATIENCE = 5;

interface Listeners {
  onLoad(destruction: Destruction): void;
  /** Edits have begun to wait for the physics, or have stopped. */
  onWait(isWaiting: boolean): void;
  onError(error: unknown): void;
}

/** The loose pieces of one world. It loads the physics when the game is under way, or when that is first needed. */
export class Pieces {
  private simulation?: Simulation;
  private loading?: Promise<void>;
  private secondsToLoad = HEAD_START;
  private secondsToWait = PATIENCE;
  /** While a dig waits for the physics: it and what the player has done since, in order. */
  private held?: (() => void)[];
  private isClosed = false;

  constructor(
    private readonly world: World,
    private readonly land: Land,
    private readonly listeners: Listeners,
  ) {}

  /** Undefined until it has loaded. */
  get destruction(): Destruction | undefined {
    return this.simulation?.destruction;
  }

  get isMoving(): boolean {
    return this.simulation?.isMoving ?? false;
  }

  async load(): Promise<Destruction> {
    this.loading ??= this.start().finally(() => this.release());
    await this.loading;
    // Whoever asked has left this world, and needs no answer.
    return this.destruction ?? new Promise(() => {});
  }

  /** Holds back a dig until what it cuts loose can fall. If the physics fails or is late, it digs without `detach`. */
  dig<Result>(apply: (detach: boolean) => Promise<Result>): Promise<Result | null> {
    this.preload();
    if (!this.held && this.secondsToWait > 0) {
      this.held = [];
      this.listeners.onWait(true);
    }
    return this.inTurn(() => apply(Boolean(this.simulation)));
  }

  /** Keeps an edit or an undo from overtaking a dig that is held back. Null if the world is left first. */
  async inTurn<Result>(act: () => Promise<Result>): Promise<Result | null> {
    const { held } = this;
    if (held) await new Promise<void>((resume) => held.push(resume));
    return this.isClosed ? null : act();
  }

  update(seconds: number, { walker, pose }: Player): void {
    const { simulation } = this;
    this.secondsToLoad -= seconds;
    if (this.secondsToLoad <= 0) this.preload();
    if (this.held) this.wait(seconds);
    simulation?.advance(seconds, pose.eye);
    const wayOut = simulation?.wayOut(walker.position);
    if (wayOut) walker.moveTo(wayOut);
  }

  /** Call it before the world is disposed. */
  close(): void {
    this.isClosed = true;
    this.release();
    this.simulation?.dispose();
    this.simulation = undefined;
  }

  private preload(): void {
    if (!this.loading) this.load().catch(this.listeners.onError);
  }

  private wait(seconds: number): void {
    this.secondsToWait -= seconds;
    if (this.secondsToWait > 0) return;
    this.release();
    this.listeners.onError(new Error('The physics is slow to load. Until it has, nothing falls and bombs wait.'));
  }

  private release(): void {
    const { held } = this;
    [this.held, this.secondsToWait] = [undefined, 0];
    if (!held) return;
    this.listeners.onWait(false);
    for (const resume of held) resume();
  }

  private async start(): Promise<void> {
    const { loadRapier, Simulation } = await import('./simulation.js');
    await loadRapier();
    if (this.isClosed) return;
    this.simulation = new Simulation(this.world, this.land);
    const { destruction } = this.simulation;
    destruction.on('error', this.listeners.onError);
    this.listeners.onLoad(destruction);
  }
}
