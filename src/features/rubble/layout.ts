// What the rubble's WGSL and its host agree on. wgsl/rubble/buffers.wgsl has the structures.

/** Particles are allocated in pages, and summed in runs. */
export const PAGE = 256;
export const RUN = 16;
export const NONE = 2 ** 32 - 1;
export const ALL_BONDS = 63;
/** Voxels along each axis of a model's lattice. */
export const LATTICE_SIDE = 1024;
/** In a particle's cell: its colour is the model's, not its material's. */
export const OWN_COLOR = 2 ** 30;
export const MAX_CAPACITY = 2 ** 22;
export const MAX_CONTACTS = 2 ** 21;
export const MAX_CLUMPS = 2 ** 19;
export const CUBES_AN_INSTANCE = 64;

/** How many clumps may break off, in all, and the least capacity that has room for so many. */
export const fragmentsFor = (capacity: number): number => Math.max(capacity / 4, Math.min(capacity, 2 ** 16));
export const capacityForFragments = (fragments: number): number => (fragments > 2 ** 16 ? 4 * fragments : fragments);

/** In voxels a tick: how far a clump may go, and its rim may turn. Faster ones could pass through each other. */
export const MAX_TRAVEL = 0.7;
export const MAX_TURN = 0.35;

// A clump's state. Each bake has one of its own, from FIRST_TAKEN up.
export const VACANT = 0;
export const AWAKE = 1;
export const ASLEEP = 2;
export const FIRST_TAKEN = 3;

// The counters start with the arguments of an indirect draw.
export const INDICES = 0;
export const INSTANCES = 1;
export const SURFACE_VOXELS = 5;
export const SPARES = 6;
export const CLUMP_END = 7;
export const TICK = 8;
// Each tick clears these four.
export const CONTACTS = 9;
export const MISSES = 10;
export const HITS = 11;
export const CRACKS = 12;
export const CLUMPS = 13;
export const AWAKE_VOXELS = 14;
/** The lowest corner, negated, and the highest. */
export const BOUNDS = 15;
/** How far a ray went, as a float. */
export const NEAREST = 21;
export const COUNTER_WORDS = 22;

/** Offsets in words. */
export const PARTICLE = { cell: 0, color: 1, bonds: 2, clump: 3, label: 4, next: 5, words: 8 } as const;
export const SURFACE_VOXEL = { particle: 4, words: 8 } as const;
export const CLUMP = {
  ...{ whole: 0, state: 3, fraction: 4, rotation: 8, center: 12, velocity: 16, spin: 20, fastTicks: 23 },
  ...{ toughness: 27, root: 31, flags: 44, words: 64 },
} as const;
/** The flag that has a clump split and weighed. */
export const CRACKED = 1;
