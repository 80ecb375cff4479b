import { checkInteger, checkMembers, checkVec3, invalid } from '../../base/check.js';
import { KarstError } from '../../base/error.js';
import { MAX_RESOLUTION, MAX_SEEDS } from '../limits.js';
import type { Fill } from '../types.js';

/** It may be left out. */
export function checkCallback(value: unknown, name: string): void {
  if (value !== undefined && typeof value !== 'function') throw invalid(name, 'a function', value);
}

export function checkResolution(resolution: number): void {
  if (Number.isInteger(resolution) && resolution > MAX_RESOLUTION) {
    throw new KarstError('limit', `options.resolution is ${resolution}, past the limit of ${MAX_RESOLUTION}.`);
  }
  checkInteger(resolution, 'options.resolution', 1, MAX_RESOLUTION);
}

export function checkFill(fill: Fill = 'solid'): Fill {
  if (fill === 'solid' || fill === 'shell') return fill;
  if (typeof fill !== 'object' || fill === null) throw invalid('options.fill', "'solid', 'shell' or { seeds }", fill);
  const { seeds } = checkMembers(fill, 'options.fill', ['seeds']);
  if (!Array.isArray(seeds) || seeds.length === 0) {
    throw invalid('options.fill.seeds', 'an array of at least one point', seeds);
  }
  if (seeds.length > MAX_SEEDS) {
    throw new KarstError('limit', `options.fill.seeds has ${seeds.length} points, past the limit of ${MAX_SEEDS}.`);
  }
  return { seeds: Array.from(seeds, (seed, index) => checkVec3(seed, `options.fill.seeds[${index}]`)) };
}
