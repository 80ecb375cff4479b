// A service is a set of jobs that a pool runs: in a worker, or on the calling thread where there is none.
import { expose } from 'comlink';
import { type ErrorCode, KarstError } from '../error.js';
import { parentEndpoint } from './platform.js';
import { advance, isSteps, type Steps } from './steps.js';

/** In milliseconds: how often a long job shows that it is alive, and how often one made of steps reports progress. */
const HEARTBEAT_INTERVAL = 1000;
const PROGRESS_INTERVAL = 30;

export interface Service<Setup, Jobs extends object> {
  /** One worker script can hold several services. The pool that starts the worker chooses one by this name. */
  readonly name: string;
  /** The seconds of silence after which a worker is taken for dead. Set it for jobs that cannot call `working`. */
  readonly silenceLimit?: number;
  /**
   * Each method of the result is a job. A long job must call `working` often, or be a generator of steps. It can mark
   * its result with comlink's `transfer`.
   */
  create(setup: Setup, working: () => void): Jobs;
}

export type ArgumentsOf<Job> = Job extends (...parameters: infer Given) => unknown ? Given : never;
type Finished<Result> = Result extends Steps<infer Last> ? Last : Awaited<Result>;
export type ResultOf<Job> = Job extends (...parameters: never[]) => infer Result ? Finished<Result> : never;

/** A job's KarstError is returned, since throwing it would lose its code and end the worker. */
export interface Refusal {
  readonly refusal: { readonly code: ErrorCode; readonly message: string };
}

/** The calls that a pool makes to a worker. */
export interface Server {
  start(service: string, setup: unknown): void;
  run(job: string, ...parameters: unknown[]): unknown;
}

export const startJob = (jobs: object, name: string, parameters: unknown[]): unknown =>
  (jobs as Record<string, (...parameters: unknown[]) => unknown>)[name](...parameters);

/** `signal` tells the pool that the worker is alive, with the fraction that is done if the job knows it. */
export function createServer(services: readonly Service<never, object>[], signal: (done?: number) => void): Server {
  let jobs: object;
  let lastBeat = 0;
  const working = (): void => {
    if (performance.now() - lastBeat < HEARTBEAT_INTERVAL) return;
    lastBeat = performance.now();
    signal();
  };
  const runSteps = (steps: Steps<unknown>): unknown => {
    let step: IteratorResult<number, unknown> = { value: 0 };
    for (; !step.done; step = advance(steps, PROGRESS_INTERVAL)) signal(step.value);
    return step.value;
  };
  return {
    start(name, setup) {
      const service = services.find((each) => each.name === name);
      if (!service) throw new Error(`its script has no service "${name}"`);
      jobs = service.create(setup as never, working);
    },
    async run(name, ...parameters) {
      lastBeat = performance.now();
      try {
        const result = startJob(jobs, name, parameters);
        return isSteps(result) ? runSteps(result) : await result;
      } catch (error) {
        if (!(error instanceof KarstError)) throw error;
        return { refusal: { code: error.code as ErrorCode, message: error.message } } satisfies Refusal;
      }
    },
  };
}

/** Turns the worker that calls it into one that a pool can use. */
export function serve(...services: Service<never, object>[]): void {
  const endpoint = parentEndpoint();
  expose(
    createServer(services, (payload) => endpoint.postMessage({ signal: true, payload })),
    endpoint,
  );
}
