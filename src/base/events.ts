// A typed event emitter whose listeners cannot break the emitter.
import { checkChoice, invalid } from './check.js';
import { KarstError, messageOf } from './error.js';

export class Events<Payloads extends { error: KarstError }> {
  /** Each listener is wrapped in an object, so that one function can be subscribed twice. */
  private readonly listeners: Record<string, Set<{ listener(payload: unknown): void }>> = {};

  constructor(names: readonly (keyof Payloads & string)[]) {
    for (const name of names) this.listeners[name] = new Set();
  }

  on<K extends keyof Payloads & string>(event: K, listener: (payload: Payloads[K]) => void): () => void {
    checkChoice(event, 'The event', Object.keys(this.listeners));
    if (typeof listener !== 'function') throw invalid('The listener', 'a function', listener);
    const subscription = { listener };
    this.listeners[event].add(subscription);
    return () => void this.listeners[event].delete(subscription);
  }

  /** A listener that throws stops neither the others nor the world. */
  emit<K extends keyof Payloads & string>(event: K, payload: Payloads[K]): void {
    const listeners = this.listeners[event];
    if (event === 'error' && listeners.size === 0) console.error(payload);
    for (const subscription of [...listeners]) {
      try {
        if (listeners.has(subscription)) subscription.listener(payload);
      } catch (cause) {
        const error = new KarstError('listener-failed', `A '${event}' listener threw: ${messageOf(cause)}`, { cause });
        if (event === 'error') console.error(error);
        else this.emit('error', error);
      }
    }
  }

  clear(): void {
    for (const listeners of Object.values(this.listeners)) listeners.clear();
  }
}
