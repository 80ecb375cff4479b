// Calls to one worker, with a watchdog for a worker that goes silent.
import { type Remote, releaseProxy, wrap } from 'comlink';
import { KarstError, messageOf } from '../error.js';
import { endpointOf, onWorkerFailure, type WorkerLike } from './platform.js';

/** A worker that owes an answer and is silent for this many seconds is taken for dead. */
export const SILENCE_LIMIT_SECONDS = 15;

/** One worker, whose calls always settle: if it dies, never starts or is closed, they reject with 'worker-failed'. */
export class Connection<Service> {
  /** Called when the worker fails, before any call rejects, and also while no call is waiting. */
  onFailure?: (error: KarstError) => void;
  private readonly remote: Remote<Service>;
  private readonly waiting = new Set<(error: KarstError) => void>();
  private failure: KarstError | null = null;
  private watchdog: ReturnType<typeof setInterval> | undefined;
  /**
   * Silence is counted in timer ticks, not read from a clock, so that a frozen page or a sleeping laptop kills no
   * worker.
   */
  private silentSeconds = 0;
  private ended: Promise<unknown> = Promise.resolve();

  /** `onSignal` receives the payload of each sign of life. `silenceLimit` is in seconds. */
  constructor(
    private readonly worker: WorkerLike,
    onSignal?: (payload: unknown) => void,
    private readonly silenceLimit = SILENCE_LIMIT_SECONDS,
  ) {
    const endpoint = endpointOf(worker);
    this.remote = wrap<Service>({
      postMessage: (message, transfer) => this.failure || endpoint.postMessage(message, transfer),
      addEventListener: endpoint.addEventListener.bind(endpoint),
      removeEventListener: endpoint.removeEventListener.bind(endpoint),
    });
    endpoint.addEventListener('message', (event) => {
      this.silentSeconds = 0;
      const { data } = event as MessageEvent;
      if (data?.signal && !this.failure) onSignal?.(data.payload);
    });
    onWorkerFailure(worker, (reason) => this.fail(reason));
    // The watchdog holds Node open while an answer is owed; an idle worker need not.
    worker.unref?.();
  }

  get alive(): boolean {
    return this.failure === null;
  }

  call<Result>(request: (service: Remote<Service>) => Promise<Result>): Promise<Result> {
    if (this.failure) return Promise.reject(this.failure);
    if (this.waiting.size === 0) this.watch();
    return new Promise<Result>((resolve, reject) => {
      this.waiting.add(reject);
      request(this.remote)
        .then(resolve, (error) => this.fail(messageOf(error)))
        .finally(() => {
          this.waiting.delete(reject);
          if (this.waiting.size === 0) clearInterval(this.watchdog);
        });
    });
  }

  async close(): Promise<void> {
    this.fail('it was closed');
    await this.ended;
  }

  private watch(): void {
    this.silentSeconds = 0;
    this.watchdog = setInterval(() => {
      if (++this.silentSeconds >= this.silenceLimit) this.fail(`it was silent for ${this.silenceLimit} s`);
    }, 1000);
  }

  private fail(reason: string): void {
    if (this.failure) return;
    this.failure = new KarstError('worker-failed', `A worker stopped: ${reason.replace(/\.$/, '')}.`);
    clearInterval(this.watchdog);
    for (const reject of this.waiting) reject(this.failure);
    this.waiting.clear();
    // Without this, comlink would keep the connection for ever, and through it the unanswered jobs and their world.
    this.remote[releaseProxy]();
    this.ended = Promise.resolve(this.worker.terminate());
    this.onFailure?.(this.failure);
  }
}
