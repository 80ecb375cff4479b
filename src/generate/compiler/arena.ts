// Allocates the kernels' memory above the header. A heightmap is stored once, however often it is used.

import type { Pausing } from '../../base/threads/steps.js';
import { HEADER_END } from '../../kernels/assembly/layout.js';
import type { Segment } from '../../kernels/kernel.js';
import type { HeightmapOptions } from '../field/heights.js';
import { heightTable } from './heightmap.js';

const aligned = (address: number): number => Math.ceil(address / 64) * 64;

interface PlacedTable {
  readonly address: number;
  readonly reach: number;
}

export class Arena {
  /** The first free address. */
  end = aligned(HEADER_END);
  /** The data that has yet to be copied into the kernels' memory. */
  readonly segments: Segment[] = [];
  /** How many places of the kernels' table of functions are taken. The first is never used. */
  functionCount = 1;
  /** The tables so far, by their array of heights and then by width. */
  private readonly tables = new WeakMap<Float32Array, Map<number, PlacedTable>>();

  /** Returns the address of the bytes. */
  append(bytes: Uint8Array, modules?: Segment['modules']): number {
    const address = this.end;
    this.segments.push({ address, bytes, modules });
    this.end = aligned(address + bytes.length);
    return address;
  }

  /** Returns the address of room that needs no first contents. Something must be appended after it. */
  reserve(bytes: number): number {
    const address = this.end;
    this.end = aligned(address + bytes);
    return address;
  }

  *tableOf(map: HeightmapOptions): Pausing<PlacedTable> {
    const byWidth = this.tables.get(map.heights) ?? new Map<number, PlacedTable>();
    const known = byWidth.get(map.width);
    if (known) return known;
    const { bytes, reach } = yield* heightTable(map);
    const table = { address: this.append(bytes), reach };
    this.tables.set(map.heights, byWidth.set(map.width, table));
    return table;
  }
}
