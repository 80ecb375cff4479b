import type { Octree } from '../../volume/octree.js';
import { byKind, NAMED_KINDS, type NamedKind } from './records.js';

/** A world at one moment. No part of it ever changes. */
export interface WorldState extends Readonly<Record<NamedKind, ReadonlyMap<string, Uint8Array>>> {
  readonly revision: number;
  readonly edits: Octree;
}

export const NEW_WORLD: WorldState = { revision: 0, edits: null, ...byKind(NAMED_KINDS, () => new Map()) };

/** By key: the named bytes that differ, or null where they are gone. */
export function changedNames(before: WorldState, after: WorldState): Map<string, Uint8Array | null> {
  const changes = new Map<string, Uint8Array | null>();
  for (const kind of NAMED_KINDS) {
    const [was, is] = [before[kind], after[kind]];
    if (was === is) continue;
    for (const [name, content] of is) if (content !== was.get(name)) changes.set(`${kind}/${name}`, content);
    for (const name of was.keys()) if (!is.has(name)) changes.set(`${kind}/${name}`, null);
  }
  return changes;
}
