// Node runs no more promises once `process.exit` is called, so what is waiting for one must be done then.
const listeners = new Set<() => void>();

function announce(): void {
  for (const listener of listeners) listener();
}

/** Returns the function that unsubscribes. All share one listener, since Node warns of an eleventh. */
export function onProcessExit(listener: () => void): () => void {
  // First, so that a game's own listener can still set data.
  if (listeners.size === 0) globalThis.process?.prependListener?.('exit', announce);
  listeners.add(listener);
  return () => {
    if (listeners.delete(listener) && listeners.size === 0) globalThis.process?.off?.('exit', announce);
  };
}
