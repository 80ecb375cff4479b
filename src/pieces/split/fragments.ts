// Joins lumps into fragments that are worth a body each.
import type { Lump } from './lumps.js';

/** In samples: a smaller lump joins a neighbour. */
const SLIVER = 12;

/** Connected. */
export interface Fragment {
  readonly lumps: Lump[];
  count: number;
  readonly contacts: Map<Fragment, number>;
}

function absorb(into: Fragment, gone: Fragment): void {
  into.lumps.push(...gone.lumps);
  into.count += gone.count;
  for (const [other, faces] of gone.contacts) {
    other.contacts.delete(gone);
    if (other === into) continue;
    const sum = faces + (into.contacts.get(other) ?? 0);
    into.contacts.set(other, sum);
    other.contacts.set(into, sum);
  }
}

const firmestContact = ({ contacts }: Fragment): [Fragment, number] =>
  [...contacts].reduce((best, contact) => (contact[1] > best[1] ? contact : best));

/** Largest first. There are more than `maxCount` only if they touch no other: crumbs, or separate solids. */
export function fragmentsOf(lumps: readonly Lump[], maxCount: number): Fragment[] {
  const byLump = new Map<Lump, Fragment>(
    lumps.map((lump) => [lump, { lumps: [lump], count: lump.count, contacts: new Map() }]),
  );
  for (const [lump, { contacts }] of byLump) {
    for (const [other, faces] of lump.contacts) contacts.set(byLump.get(other) as Fragment, faces);
  }
  const fragments = new Set(byLump.values());
  const join = (fragment: Fragment): void => {
    absorb(firmestContact(fragment)[0], fragment);
    fragments.delete(fragment);
  };
  for (const fragment of fragments) {
    if (fragment.contacts.size > 0 && firmestContact(fragment)[1] === Infinity) join(fragment);
  }
  for (;;) {
    let smallest: Fragment | null = null;
    let counted = 0;
    for (const fragment of fragments) {
      if (fragment.count >= SLIVER) counted++;
      if (fragment.contacts.size > 0 && fragment.count < (smallest?.count ?? Infinity)) smallest = fragment;
    }
    if (!smallest || (smallest.count >= SLIVER && counted <= maxCount)) break;
    join(smallest);
  }
  return [...fragments].sort((a, b) => b.count - a.count);
}
