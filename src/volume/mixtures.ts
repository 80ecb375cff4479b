// A sample has one material, but the cube around it can hold several, as where soil is spread over ore. A block lists
// such cubes with what they hold, so that mining one gives back what was put in.

/** The amount that fills the cube around a sample. */
export const FULL_CUBE = 2048;
/** A part may be larger than its cube: spared material keeps its amount when its corners are rounded off. */
export const MAX_AMOUNT = 4095;

/** The parts of one cube, oldest first. A cube that holds nothing has one part, of amount 0. */
export type Mixture = readonly number[];
/** A block's parts, sorted by sample. Each has its sample's index in the top 12 bits. */
export type Mixtures = Uint32Array;

const PART_BITS = 20;
const PART_MASK = (1 << PART_BITS) - 1;

export const partOf = (material: number, amount: number): number => (material << 12) | amount;
export const materialOfPart = (part: number): number => (part >>> 12) & 255;
export const amountOfPart = (part: number): number => part & MAX_AMOUNT;
export const entryOf = (index: number, part: number): number => ((index << PART_BITS) | part) >>> 0;
export const indexOfEntry = (entry: number): number => entry >>> PART_BITS;

/** Returns a block's mixtures by sample index. */
export function unpackMixtures(mixtures: Mixtures | undefined): Map<number, Mixture> {
  const bySample = new Map<number, number[]>();
  for (const entry of mixtures ?? []) {
    const parts = bySample.get(indexOfEntry(entry));
    if (parts) parts.push(entry & PART_MASK);
    else bySample.set(indexOfEntry(entry), [entry & PART_MASK]);
  }
  return bySample;
}

export function packMixtures(bySample: ReadonlyMap<number, Mixture>): Mixtures | undefined {
  if (bySample.size === 0) return undefined;
  const entries: number[] = [];
  for (const index of Uint16Array.from(bySample.keys()).sort()) {
    for (const part of bySample.get(index) as Mixture) entries.push(entryOf(index, part));
  }
  return Uint32Array.from(entries);
}

export const isSameMixture = (a: Mixture | undefined, b: Mixture | undefined): boolean =>
  a === b || (a !== undefined && a.length === b?.length && a.every((part, i) => part === b[i]));

/** Numbers mixtures, so that they can be compared and copied like the samples of a channel. 0 stands for none. */
export class MixtureTable {
  readonly mixtures: (Mixture | undefined)[] = [undefined];
  private readonly numbers = new Map<string, number>();

  numberOf(mixture: Mixture): number {
    const key = mixture.join();
    if (!this.numbers.has(key)) this.numbers.set(key, this.mixtures.push(mixture) - 1);
    return this.numbers.get(key) as number;
  }
}
