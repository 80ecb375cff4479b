// Keeps one client's summaries of distant sectors up to date. They follow the edits by two to four seconds.
import type { PackedTree } from '../../../volume/packed-tree.js';
import type { Cube } from '../../../volume/sample-box.js';
import { type Packed, packed, type ToClient } from '../protocol.js';
import { sectorKey } from '../sectors.js';
import { crcOfSummary, differences, writeSummary } from '../summaries.js';
import type { SectorSummary } from './shared-ground.js';

/** Most clients need the same change to a summary. */
const patches = new WeakMap<object, { old: WeakRef<object> | null; bytes: Packed }>();

function patchFor(summary: PackedTree, old: PackedTree): Packed {
  const known = summary && patches.get(summary);
  if (known && (old ? known.old?.deref() === old : !known.old)) return known.bytes;
  const bytes = packed(writeSummary(summary, old));
  if (summary) patches.set(summary, { old: old ? new WeakRef(old) : null, bytes });
  return bytes;
}

export class SummaryFeed {
  /** What the client has. Of a summary from an earlier link, only the checksum is known. */
  private readonly sent = new Map<number, SectorSummary & { readonly crc?: number }>();

  constructor(private readonly send: (message: ToClient) => void) {}

  claim(sector: Cube, crc: number): void {
    this.sent.set(sectorKey(sector), { sector, summary: null, crc });
  }

  /** The summaries that the client does not have as `wanted` has them. */
  outdated(wanted: ReadonlyMap<number, SectorSummary>): SectorSummary[] {
    const outdated: SectorSummary[] = [];
    for (const [key, { sector }] of this.sent) if (!wanted.has(key)) outdated.push({ sector, summary: null });
    for (const [key, entry] of wanted) {
      const old = this.sent.get(key);
      if (old?.summary === entry.summary) continue;
      const isSame =
        old?.crc === undefined
          ? old && differences(old.summary, entry.summary, entry.sector).length === 0
          : old.crc === crcOfSummary(entry.summary);
      if (isSame) this.sent.set(key, entry);
      else outdated.push(entry);
    }
    return outdated;
  }

  /** Leaves the client with the summary that it has. */
  repeat(sector: Cube): void {
    this.update({ sector, summary: this.sent.get(sectorKey(sector))?.summary ?? null });
  }

  update(entry: SectorSummary): void {
    const { sector, summary } = entry;
    const key = sectorKey(sector);
    this.send({ type: 'distant', sector, bytes: patchFor(summary, this.sent.get(key)?.summary ?? null) });
    if (summary) this.sent.set(key, entry);
    else this.sent.delete(key);
  }
}
