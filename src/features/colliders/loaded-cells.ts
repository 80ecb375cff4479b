// Keeps the edits around some blocks in memory. The blocks of one cell of a coarse grid share a held box, because the
// cache tests every held box whenever it makes room.

import type { Surroundings } from '../../terrain/paging/surroundings.js';
import { BLOCK_SIDE } from '../../volume/block.js';
import { cubeBox, type SampleBox } from '../../volume/sample-box.js';
import type { ExtensionHost } from '../../world/extension.js';
import { type BlockCoordinates, keyOf } from './block-meshes.js';

/** A cell has 2 to this power blocks on a side. */
const CELL_SHIFT = 3;
const CELL_SIDE = BLOCK_SIDE << CELL_SHIFT;

export interface LoadedCell {
  readonly key: string;
  readonly box: SampleBox;
  readonly surroundings: Surroundings;
  blocks: number;
}

export const isLoaded = ({ surroundings, box }: LoadedCell): boolean => surroundings.keep(box);

export class LoadedCells {
  private readonly cells = new Map<string, LoadedCell>();

  constructor(private readonly host: ExtensionHost) {}

  add(block: BlockCoordinates): LoadedCell {
    const [x, y, z] = [block.x >> CELL_SHIFT, block.y >> CELL_SHIFT, block.z >> CELL_SHIFT];
    const key = keyOf({ x, y, z });
    let cell = this.cells.get(key);
    if (!cell) {
      const box = cubeBox(x * CELL_SIDE, y * CELL_SIDE, z * CELL_SIDE, CELL_SIDE);
      cell = { key, box, surroundings: this.host.surroundings(), blocks: 0 };
      cell.surroundings.keep(box);
      this.cells.set(key, cell);
    }
    cell.blocks++;
    return cell;
  }

  /** Takes back one `add`. */
  release(cell: LoadedCell): void {
    if (--cell.blocks > 0) return;
    cell.surroundings.release();
    this.cells.delete(cell.key);
  }
}
