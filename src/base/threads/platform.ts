// What differs between threads in a browser and in Node.
import { throwIfAborted } from '../signal.js';

/** A browser's Worker, or Node's. */
export interface WorkerLike {
  postMessage(message: unknown, transfer: Transferable[]): void;
  terminate(): unknown;
  /** Node only. */
  unref?(): void;
}

interface Emitter {
  on(event: string, listener: (payload: unknown) => void): unknown;
}

export type Port = Pick<WorkerLike, 'postMessage'>;

const isEmitter = (port: object): port is Emitter => typeof (port as Emitter).on === 'function';

/** Node's worker_threads, fetched without an import, which a browser's bundler would try to resolve. */
const nodeThreads = (): typeof import('node:worker_threads') | undefined =>
  globalThis.process?.getBuiltinModule?.('node:worker_threads');

export function coreCount(): number {
  return (
    globalThis.navigator?.hardwareConcurrency ??
    globalThis.process?.getBuiltinModule?.('node:os').availableParallelism() ??
    2
  );
}

const scriptUrls = new Map<string, string>();

/** Starts a worker on the text of a script, which must run both as a module and as a classic script. */
export function spawnWorker(script: string): WorkerLike {
  const threads = typeof Worker === 'undefined' ? nodeThreads() : undefined;
  if (threads) {
    // A worker's garbage is small and short-lived; Node's default nursery would add tens of megabytes to each.
    const resourceLimits = { maxYoungGenerationSizeMb: 4 };
    return new threads.Worker(script, { eval: true, execArgv: [], resourceLimits }) as WorkerLike;
  }
  const url = scriptUrls.get(script) ?? URL.createObjectURL(new Blob([script], { type: 'text/javascript' }));
  scriptUrls.set(script, url);
  // Deno has no classic workers, and Chromium starts no module from a blob in a page that was opened as a file.
  return new Worker(url, { type: 'Deno' in globalThis ? 'module' : 'classic' });
}

/** Listens to a worker or port of either platform. A game's own worker may post things of its own, even null. */
export function onMessage<Message>(port: Port, listener: (message: Message) => void): void {
  const hear = (message: unknown): void => void (message && listener(message as Message));
  if (isEmitter(port)) port.on('message', hear);
  else (port as Worker).addEventListener('message', ({ data }) => hear(data));
}

/** Inside a worker: the way to the thread that started it. */
export const parentPort = (): Port => (nodeThreads()?.parentPort ?? globalThis) as Port;

/** Reports the failures that the platform announces. A browser says nothing of a worker that it has killed. */
export function onWorkerFailure(worker: WorkerLike, listener: (reason: string) => void): void {
  const report = (error: unknown): void => listener((error as Error | null)?.message || 'its script could not be run');
  const unreadable = (): void => listener('it sent a message that could not be read');
  if (isEmitter(worker)) {
    worker.on('error', report);
    worker.on('exit', (code) => listener(`it exited with code ${code}`));
    worker.on('messageerror', unreadable);
  } else {
    (worker as Worker).addEventListener('error', report);
    (worker as Worker).addEventListener('messageerror', unreadable);
  }
}

/** Resolves in a later task, so that input, frames and timers get their turn. setTimeout would wait 4 ms. */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    if (typeof setImmediate === 'function') return void setImmediate(resolve);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

export const sleep = (milliseconds: number): Promise<void> =>
  new Promise((resolve) => setTimeout(resolve, milliseconds));

const SLICE_MILLISECONDS = 8;

/** Returns a function for long work on the calling thread to await, which lets other tasks run now and then. */
export function slicer(signal?: AbortSignal, milliseconds = SLICE_MILLISECONDS): () => Promise<void> | undefined {
  let start = performance.now();
  const pause = async (): Promise<void> => {
    await nextTask();
    throwIfAborted(signal);
    start = performance.now();
  };
  return () => {
    throwIfAborted(signal);
    return performance.now() - start > milliseconds ? pause() : undefined;
  };
}
