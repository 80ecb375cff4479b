// As in storage/block.ts, which AssemblyScript cannot import.

export const BAND: f32 = 3;
export const DISTANCE_SCALE = 8192;
export const SATURATED = 3 * DISTANCE_SCALE;
