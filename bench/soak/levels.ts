// Judges the memory that the soak has measured after each leg.
import { type Memory, megabytes } from './memory.js';

/** In bytes, edits included. */
export interface MemoryLevel extends Memory {
  readonly step: number;
  readonly resident: number;
}

const RESIDENT_LIMIT = 700e6;
/** How far a level may rise over its highest in the first third: the history and pieces come and go. */
const ALLOWANCE = { main: 24e6, workers: 16e6, resident: 100e6 };
/** The caches of unpacked ground may still be filling until this step, by the bytes that one step's edits take. */
const FILLED_STEP = 30_000;
const BYTES_PER_STEP = { main: 7000, workers: 7000, resident: 14_000 };

export function checkLevels(levels: readonly MemoryLevel[]): void {
  const early = levels.slice(0, Math.ceil(levels.length / 3));
  const fillingSteps = Math.max(
    Math.min(levels[levels.length - 1].step, FILLED_STEP) - early[early.length - 1].step,
    0,
  );
  for (const kind of ['main', 'workers', 'resident'] as const) {
    const highest = (some: readonly MemoryLevel[]): number => Math.max(...some.map((level) => level[kind]));
    const figures = `${levels.map((level) => megabytes(level[kind])).join(', ')} MB`;
    if (highest(levels) - highest(early) > ALLOWANCE[kind] + fillingSteps * BYTES_PER_STEP[kind]) {
      throw new Error(`Memory does not level off (${kind}): ${figures}.`);
    }
    if (kind === 'resident' && highest(levels) > RESIDENT_LIMIT) {
      throw new Error(`The resident size is past ${megabytes(RESIDENT_LIMIT)} MB: ${figures}.`);
    }
  }
}
