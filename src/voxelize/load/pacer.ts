import { throwIfAborted } from '../../core/signal.js';
import { nextTask } from '../../workers/platform.js';

const SLICE_MILLISECONDS = 8;

/** For async work, which cannot be a generator of steps: awaiting the result lets other tasks in when a slice is up. */
export function pacer(signal: AbortSignal | undefined): () => Promise<void> {
  let sliceStart = performance.now();
  return async () => {
    if (performance.now() - sliceStart > SLICE_MILLISECONDS) {
      await nextTask();
      sliceStart = performance.now();
    }
    throwIfAborted(signal);
  };
}
