// Runs the kernels that turn welded triangles into signed distances, and reads the result back.
import type { Lattice } from '../../voxelize/lattice.js';
import { checked } from '../errors.js';
import type { Dispatch, Workgroups } from '../program.js';
import type { Caps } from './caps.js';
import type { Context } from './context.js';
import type { SamplingKernel } from './kernels.js';
import {
  BRICK_BYTES,
  BRICK_SIDE,
  COUNTS_BYTES,
  type Counts,
  FACET_BYTES,
  FACET_WORDS,
  LINK_BYTES,
  PART_BYTES,
  readCounts,
  SLOT_BYTES,
} from './layout.js';

/** One thread walks a whole bin. With a longer one it could run until the driver resets the device. */
const LONGEST_BIN = 100_000;

export interface Samples {
  /** As wgsl/voxelize/pack.wgsl leaves it. Valid until the next job. */
  packed: Uint32Array;
  bricks: Workgroups;
  counts: Counts;
}

/** The last fields of `Job` in wgsl/voxelize/buffers.wgsl. */
interface Range {
  first?: number;
  end?: number;
  firstLink?: number;
}

/** Takes the triangles from the buffer 'triangles'. Starts again whenever a buffer has had to grow. */
export async function sample(triangleCount: number, caps: Caps, lattice: Lattice, context: Context): Promise<Samples> {
  for (;;) {
    const samples = await new Attempt(triangleCount, caps, lattice, context).run();
    if (samples) return samples;
  }
}

/** Each pass reads the counts back, which size the next one. It returns false if a buffer was too small. */
class Attempt {
  private readonly bricks: Workgroups;
  private readonly brickCount: number;
  private readonly capCount: number;
  private counts = readCounts(new Uint32Array(COUNTS_BYTES / 4));

  constructor(
    private readonly triangleCount: number,
    private readonly caps: Caps,
    private readonly lattice: Lattice,
    private readonly context: Context,
  ) {
    const [x, y, z] = lattice.size.map((samples) => samples / BRICK_SIDE);
    this.bricks = [x, y, z];
    this.brickCount = x * y * z;
    this.capCount = caps.facets.length / FACET_WORDS;
  }

  async run(): Promise<Samples | null> {
    const { device, buffers } = this.context;
    await this.survey();
    const fits = (await this.splitParts()) && (await this.findShell()) && (await this.fill()) && (await this.measure());
    if (!fits) return null;
    const { bricks, counts } = this;
    const packed = await checked(device, () => buffers.read(device.createCommandEncoder(), 'packed', this.packedBytes));
    return { packed, bricks, counts };
  }

  private get facetCount(): number {
    return this.triangleCount + this.capCount + this.counts.addedFacets;
  }

  private get partCount(): number {
    return this.triangleCount + this.counts.parts;
  }

  private get packedBytes(): number {
    return (this.brickCount + this.counts.packedWords) * 4;
  }

  private async survey(): Promise<void> {
    const { triangleCount, brickCount, caps } = this;
    const { buffers } = this.context;
    await this.launch(0.15, {}, [['listParts', triangleCount]], (encoder) => {
      const facets = buffers.reserve('facets', this.facetCount * FACET_BYTES, this.facetCount * FACET_BYTES * 1.5);
      encoder.copyBufferToBuffer(buffers.reserve('triangles'), 0, facets, 0, triangleCount * FACET_BYTES);
      encoder.clearBuffer(buffers.reserve('counts', COUNTS_BYTES));
      encoder.clearBuffer(buffers.reserve('bricks', brickCount * BRICK_BYTES), 0, brickCount * BRICK_BYTES);
      buffers.reserve('parts', triangleCount * PART_BYTES, (triangleCount * 2 + brickCount) * PART_BYTES);
      buffers.write('facets', caps.facets, triangleCount * FACET_BYTES);
      buffers.write('clusters', caps.clusters);
    });
    if (this.counts.area === Infinity) throw new RangeError("The mesh's area is past the limit.");
  }

  private async splitParts(): Promise<boolean> {
    for (let end = 0; end < this.partCount; ) {
      end = this.partCount;
      await this.launch(0.2, { end }, [['splitParts', end]]);
      if (this.context.buffers.overflowed('parts', this.partCount * PART_BYTES)) return false;
    }
    return true;
  }

  private async findShell(): Promise<boolean> {
    const { facetCount: end, brickCount } = this;
    const dispatches: Dispatch<SamplingKernel>[] = [
      ['binFacets', end],
      ['settleBricks', this.capCount > 0 ? brickCount : 0],
      ['assignSlots', brickCount],
    ];
    await this.launch(0.3, { end }, dispatches, () => {
      this.context.buffers.reserve('links', 0, (end * 12 + this.counts.area / 4) * LINK_BYTES);
    });
    const { longestBin } = this.counts;
    if (longestBin > LONGEST_BIN) throw new RangeError(`${longestBin} triangles crowd into one brick of samples.`);
    return !this.context.buffers.overflowed('links', this.counts.links * LINK_BYTES);
  }

  private async fill(): Promise<boolean> {
    const { bricks, partCount: end } = this;
    const dispatches: Dispatch<SamplingKernel>[] = [
      ['castRays', bricks],
      ['fillRows', [1, bricks[1], bricks[2]]],
      ['judgePieces', end],
      ['keepPieces', end],
    ];
    await this.launch(0.5, { end }, dispatches, () => {
      const bytes = this.counts.slots * SLOT_BYTES;
      this.context.buffers.reserve('rows', bytes, bytes * 1.1);
      this.context.buffers.reserve('packed', this.packedBytes, this.packedBytes + bytes * 0.75);
    });
    return this.fits();
  }

  /** Measures to the triangles and their pieces, and then to the lids that this shows to be missing. */
  private async measure(): Promise<boolean> {
    const { bricks, brickCount, facetCount: firstLid } = this;
    await this.bin(0.55, this.triangleCount + this.capCount);
    if (!this.fits()) return false;
    await this.launch(0.7, { end: this.counts.slots }, [
      ['measureDistances', bricks],
      ['findLids', bricks],
    ]);
    if (!this.fits()) return false;
    const { slots, links } = this.counts;
    await this.bin(0.75, firstLid);
    if (!this.fits()) return false;
    await this.launch(0.8, { end: slots, firstLink: links }, [
      ['measureDistances', this.counts.links > links ? bricks : 0],
      ['packBricks', brickCount],
    ]);
    return !this.context.buffers.overflowed('packed', this.packedBytes);
  }

  private async bin(fraction: number, first: number): Promise<void> {
    const end = this.facetCount;
    if (first === end) return;
    await this.launch(fraction, { first, end }, [
      ['binFacets', end - first],
      ['assignSlots', this.brickCount],
    ]);
  }

  private fits(): boolean {
    const { buffers } = this.context;
    const overflows = [
      buffers.overflowed('facets', this.facetCount * FACET_BYTES),
      buffers.overflowed('links', this.counts.links * LINK_BYTES),
      buffers.overflowed('rows', this.counts.slots * SLOT_BYTES),
    ];
    return !overflows.includes(true);
  }

  private async launch(
    fraction: number,
    { first = 0, end = 0, firstLink = 0 }: Range,
    dispatches: Dispatch<SamplingKernel>[],
    prepare?: (encoder: GPUCommandEncoder) => void,
  ): Promise<void> {
    const { device, buffers, kernels, reached } = this.context;
    const uniforms = Uint32Array.of(...this.bricks, this.triangleCount, 0, 0, 0, this.capCount, first, end, firstLink);
    new Float32Array(uniforms.buffer).set(this.lattice.meshEnd, 4);
    const words = await checked(device, () => {
      const encoder = device.createCommandEncoder();
      prepare?.(encoder);
      buffers.write('uniforms', uniforms);
      kernels.sampling.encode(encoder, buffers, dispatches);
      return buffers.read(encoder, 'counts', COUNTS_BYTES);
    });
    this.counts = readCounts(words);
    reached(fraction);
  }
}
