// Where each case of a cell starts in the tables.
import { PATCH_START, REGULAR_CELLS, TRANSITION_CELLS } from '../../../../tables/cell-tables';

/** The address of each case's patches: a corner count and that many edge numbers for each, then a zero. */
export const REGULAR_CASES = memory.data((256 + 512) * 4, 4);
export const TRANSITION_CASES = REGULAR_CASES + 256 * 4;

/** Turns a table's marks into counts, in place. With marks it compresses better. */
function findCases(addresses: usize, count: i32, table: usize): void {
  for (let i = 0, at = table; i < count; i++) {
    store<usize>(addresses + (i << 2), at);
    while (load<u8>(at) === PATCH_START) {
      const start = at++;
      while (load<u8>(at) < PATCH_START) at++;
      store<u8>(start, at - start - 1);
    }
    store<u8>(at++, 0);
  }
}

export function prepareCases(): void {
  findCases(REGULAR_CASES, 256, REGULAR_CELLS.dataStart);
  findCases(TRANSITION_CASES, 512, TRANSITION_CELLS.dataStart);
}
