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
  private loading?: Promise<Destruction>;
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

  load(): Promise<Destruction> {
    this.loading ??= this.start();
    return this.loading;
  }

  update(seconds: number, { walker, pose }: Player): void {
    const { simulation } = this;
    this.secondsToLoad -= seconds;
    if (!this.loading && this.secondsToLoad <= 0) this.load().catch(this.listeners.onError);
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

  private async start(): Promise<Destruction> {
    const { loadRapier, Simulation } = await import('./simulation.js');
    await loadRapier();
    // Whoever asked has left this world, and needs no answer.
    if (this.isClosed) return new Promise(() => {});
    this.simulation = new Simulation(this.world, this.land);
    const { destruction } = this.simulation;
    destruction.on('error', this.listeners.onError);
    this.listeners.onLoad(destruction);
    return destruction;
  }
}
