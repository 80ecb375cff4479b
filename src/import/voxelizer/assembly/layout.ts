// Where things lie in the kernel's memory, in bytes, above the compiler's own data. TypeScript imports this file too.

export const SAMPLES = 4096;
/** The most facets that one call takes. */
export const BATCH = 2048;

/** Seven planes of the facet in hand, four floats each, then the half lengths of its edges. */
export const PLANES = 2048;
/** A block of stored distances, and a second block to compare it with. */
export const STORED = PLANES + 256;
export const NEXT_STORED = STORED + SAMPLES * 2;

// From here to STATE_END, a 32-bit number per sample: what is kept from one batch to the next.
export const SQUARED = NEXT_STORED + SAMPLES * 2;
/** To swollen facets: the least distance minus swelling, and the least distance plus swelling. */
export const FROM_AIR = SQUARED + SAMPLES * 4;
export const FROM_SOLID = FROM_AIR + SAMPLES * 4;
/** The point that each sample asks about when looking for its owner: every x, every y, then every z. */
export const LOOKOUTS = FROM_SOLID + SAMPLES * 4;
export const OWNERS = LOOKOUTS + SAMPLES * 12;
export const STATE_END = OWNERS + SAMPLES * 4;

/** The batch: nine doubles, a float and an integer for each facet. */
export const CORNERS = STATE_END;
export const SWELLINGS = CORNERS + BATCH * 72;
export const FACET_IDS = SWELLINGS + BATCH * 4;
/** Sample indices, 16 bits each. */
export const FOUND = FACET_IDS + BATCH * 4;
/** What the count of crossings gains at each sample, and that count for each column. 16 bits each. */
export const CHANGES = FOUND + SAMPLES * 2;
export const COUNTS = CHANGES + SAMPLES * 2;
export const MEMORY_END = COUNTS + 256 * 2;
