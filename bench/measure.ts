// What the benchmarks share: the result row, timing, statistics and the comparison with a peer.
import type { Vec3, World } from 'karst';

export interface Row {
  measure: string;
  karst: string;
  /** The figure of the peer or baseline, if the row has one. */
  peer?: string;
  result?: string;
  target?: string;
  met?: boolean;
}

export const SEED = 1;

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];

export const percentile99 = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(0.99 * values.length) - 1];

export function duration(milliseconds: number): string {
  if (milliseconds < 0.01) return `${(milliseconds * 1000).toFixed(2)} µs`;
  if (milliseconds < 1) return `${(milliseconds * 1000).toFixed(0)} µs`;
  return milliseconds < 1000 ? `${milliseconds.toPrecision(3)} ms` : `${(milliseconds / 1000).toFixed(2)} s`;
}

export function timed(work: () => void): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** Alternates karst and its peer, so that both run under the same load, and compares the best time of each. */
export async function race(
  measure: string,
  target: number | null,
  rounds: number,
  karst: () => number | Promise<number>,
  peer: () => number | Promise<number>,
): Promise<Row> {
  const [own, other]: number[][] = [[], []];
  for (let round = 0; round < rounds; round++) {
    own.push(await karst());
    other.push(await peer());
  }
  const describe = (times: number[]): string => `${duration(Math.min(...times))} (median ${duration(median(times))})`;
  const ratio = Math.min(...other) / Math.min(...own);
  const result = `${ratio.toFixed(1)}×`;
  const row = { measure, karst: describe(own), peer: describe(other), result };
  return target === null ? row : { ...row, target: `${target}×`, met: ratio >= target };
}

export function checkSameWork(what: string, own: number, peer: number, tolerance: number): void {
  if (Math.abs(own / peer - 1) <= tolerance) return;
  throw new Error(`karst and its peer did different work: ${own} and ${peer} ${what}.`);
}

export function groundAt(world: World, x: number, z: number): Vec3 {
  const hit = world.raycast({ origin: { x, y: 2000, z }, direction: { x: 0, y: -1, z: 0 } }, { maxDistance: 4000 });
  if (!hit) throw new Error(`There is no ground at ${x}, ${z}.`);
  return hit.point;
}
