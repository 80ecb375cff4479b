import type { World } from 'karst';
import type { Destruction } from 'karst/rapier';
import type { Player } from '../player/player.js';
import type { Land } from '../scenery/lands.js';
import type { Simulation } from './simulation.js';

/** Seconds of play before Rapier is fetched unasked: the first frames have enough to do. */
const HEAD_START = 1;

/** The loose pieces of one world. It loads the physics when the game is under way, or when that is first needed. */
export class Pieces {
  private simulation?: Simulation;
  private loading?: Promise<void>;
  private secondsToLoad = HEAD_START;
  private isClosed = false;

  constructor(
    private readonly world: World,
    private readonly land: Land,
    private readonly listeners: { onLoad(destruction: Destruction): void; onError(error: unknown): void },
  ) {}

  /** Undefined until it has loaded. */
  get destruction(): Destruction | undefined {
    return this.simulation?.destruction;
  }

  get isMoving(): boolean {
    return this.simulation?.isMoving ?? false;
  }

  async load(): Promise<Destruction> {
    this.loading ??= this.start();
    await this.loading;
    // Whoever asked has left this world, and needs no answer.
    return this.destruction ?? new Promise(() => {});
  }

  /**
   * Holds back a dig until what it cuts loose can fall. If the physics fails to load, it digs without `detach`.
   * Null if the world is left first.
   */
  async dig<Result>(apply: (detach: boolean) => Promise<Result>): Promise<Result | null> {
    this.preload();
    if (!this.simulation) await Promise.allSettled([this.loading]);
    return this.isClosed ? null : apply(Boolean(this.simulation));
  }

  update(seconds: number, { walker, pose }: Player): void {
    const { simulation } = this;
    this.secondsToLoad -= seconds;
    if (this.secondsToLoad <= 0) this.preload();
    simulation?.advance(seconds, pose.eye);
    const wayOut = simulation?.wayOut(walker.position);
    if (wayOut) walker.moveTo(wayOut);
  }

  /** Call it before the world is disposed. */
  close(): void {
    this.isClosed = true;
    this.simulation?.dispose();
    this.simulation = undefined;
  }

  private preload(): void {
    if (!this.loading) this.load().catch(this.listeners.onError);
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
