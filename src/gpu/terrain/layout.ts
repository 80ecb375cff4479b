// What the terrain's WGSL and its host agree on. wgsl/terrain/buffers.wgsl has the structures.

/** A slot's rows of signs: through its cells, and on each face that has a seam. */
export const CELL_ROWS = 17 * 17;
export const FACE_ROWS = 33 * 2;
export const ROWS = CELL_ROWS + 6 * FACE_ROWS;
export const WORK_BYTES = 4 * (8 + 5 * ROWS);
export const VERTEX_BYTES = 128;

/** A slot in `inputs`: its corner; its LOD, seams and whether it reads edits; its origin in position steps. */
export const SLOT_WORDS = 7;
/** In a channel of the edit octree: the rest of the word is a place in the pool of blocks. */
export const IN_POOL = 2 ** 31;

// The output starts with these counters.
export const HAS_SIGNS = 0;
export const VERTICES_WANTED = 1;
export const VERTICES_LISTED = 2;
export const WORDS_WANTED = 3;
export const COUNTER_WORDS = 4;
/** Then for each slot: the word at which its mesh starts, or NO_ROOM; its count of vertices; its bytes. */
export const RESULT_WORDS = 3;
export const NO_ROOM = 2 ** 32 - 1;

// In words: the fixed start of a terrain's tables. The cases' patches, the octaves and the heightmaps follow.
export const SQUARES = 0;
export const LAYERS = SQUARES + 256 * 256;
export const PALETTE = LAYERS + 256;
export const REGULAR_CASES = PALETTE + 256;
export const TRANSITION_CASES = REGULAR_CASES + 256;
export const FIXED_WORDS = TRANSITION_CASES + 512;
