// Lets what draws a world follow its destruction, without loading the code that runs one.
import type { ExtensionHost, Unsubscribe } from '../../world/extension.js';
import type { Destruction } from './types.js';

type Watcher = (destruction?: Destruction<unknown>) => void;

interface Entry {
  /** The world's newest destruction, until that is disposed. */
  current?: Destruction<unknown>;
  readonly watchers: Set<Watcher>;
}

const entries = new WeakMap<ExtensionHost, Entry>();

function entryOf(host: ExtensionHost): Entry {
  const entry = entries.get(host) ?? { watchers: new Set() };
  entries.set(host, entry);
  return entry;
}

function announce(entry: Entry, destruction?: Destruction<unknown>): void {
  entry.current = destruction;
  for (const watcher of entry.watchers) watcher(destruction);
}

export function registerDestruction(host: ExtensionHost, destruction: Destruction<unknown>): Unsubscribe {
  const entry = entryOf(host);
  announce(entry, destruction);
  return () => void (entry.current === destruction && announce(entry));
}

/** Calls `watcher` now, and whenever the world gets a destruction or loses it. */
export function watchDestruction(host: ExtensionHost, watcher: Watcher): Unsubscribe {
  const { current, watchers } = entryOf(host);
  watchers.add(watcher);
  watcher(current);
  return () => void watchers.delete(watcher);
}

export const destructionOf = (host: ExtensionHost): Destruction<unknown> | undefined => entries.get(host)?.current;
