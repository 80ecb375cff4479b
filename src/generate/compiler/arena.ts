// Allocates the kernels' memory above the header. A heightmap is stored once, however often it is used.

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
  /** The data that has yet to be copied into the kernels' memory. */
  readonly segments: Segment[] = [];
  /** The tables so far, by their array of heights and then by width. */
  private readonly tables = new WeakMap<Float32Array, Map<number, PlacedTable>>();

  /** Returns the address of the bytes. */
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
