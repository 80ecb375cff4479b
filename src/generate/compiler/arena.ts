// Hands out the kernels' memory above the header. A heightmap gets one place, however often it is used.

import { HEADER_END } from '../../kernels/assembly/layout.js';
import type { Segment } from '../../kernels/kernel.js';
import type { HeightmapOptions } from '../field/heights.js';
import { heightTable } from './heightmap.js';

export const aligned = (address: number): number => Math.ceil(address / 64) * 64;

interface PlacedTable {
  readonly address: number;
  readonly reach: number;
}

export class Arena {
  /** The first free address. */
  end = aligned(HEADER_END);
  /** What has yet to be copied into memory. */
  readonly segments: Segment[] = [];
  /** By heights, then by width. */
  private readonly tables = new WeakMap<Float32Array, Map<number, PlacedTable>>();

  /** Returns their address. */
  append(bytes: Uint8Array): number {
    const address = this.end;
    this.segments.push({ address, bytes });
    this.end = aligned(address + bytes.length);
    return address;
  }

  tableOf(map: HeightmapOptions): PlacedTable {
    const byWidth = this.tables.get(map.heights) ?? new Map<number, PlacedTable>();
    const known = byWidth.get(map.width);
    if (known) return known;
    const { bytes, reach } = heightTable(map);
    const table = { address: this.append(bytes), reach };
    this.tables.set(map.heights, byWidth.set(map.width, table));
    return table;
  }
}
