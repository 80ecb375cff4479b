// Copies the terrain to the GPU for the rubble to land on: the field's tables, and the edits wherever rubble may be.
import { KarstError } from '../../base/error.js';
import { vec3 } from '../../base/maths/vector.js';
import { BlockPool } from '../../gpu/terrain/edits.js';
import type { Tables } from '../../gpu/terrain/tables.js';
import type { Surroundings } from '../../terrain/paging/surroundings.js';
import { NO_MATERIAL } from '../../volume/block.js';
import { excerptOf } from '../../volume/excerpt.js';
import type { Octree } from '../../volume/octree.js';
import { containsSamples, enclosing, grown, type SampleBox, shareSamples } from '../../volume/sample-box.js';
import type { ExtensionHost } from '../../world/extension.js';
import { FrameReader } from '../loading.js';
import type { RubbleSimulation } from './simulation.js';
import { wholeOf } from './uniforms.js';

/** Edits are uploaded this many world voxels beyond the rubble, so that uploads are rare. */
const SPARE = 128;

export class TerrainMirror {
  private readonly pool: BlockPool;
  private readonly surroundings: Surroundings;
  private readonly reader: FrameReader;
  /** The reader's count of loads when the edits last could not be read. */
  private missedAt = -1;
  /** The box in which the GPU's copy of the edits is up to date. */
  private upToDate: SampleBox | null = null;
  private epoch = 0;
  /** Boxes around the edits that have yet to wake the clumps near them. */
  private disturbed: SampleBox[] = [];

  constructor(
    private readonly host: ExtensionHost,
    private readonly simulation: RubbleSimulation,
    tables: Tables,
    private readonly ratio: number,
  ) {
    this.pool = new BlockPool(simulation.buffers);
    this.surroundings = host.surroundings();
    this.reader = new FrameReader(host);
    tables.upload(simulation.buffers);
  }

  /** Returns whether the edit may matter to any rubble. */
  change(changed: readonly SampleBox[], bounds: SampleBox | null): boolean {
    if (changed.some((box) => this.upToDate && shareSamples(box, this.upToDate))) this.upToDate = null;
    const near = changed.filter((box) => bounds && shareSamples(box, bounds));
    if (near.length > 0) this.disturbed.push(near.reduce(enclosing));
    return near.length > 0;
  }

  /** Brings the GPU's copy up to date within `bounds`. Returns false while edits have to be loaded for that. */
  cover(bounds: SampleBox): boolean {
    const { host, reader } = this;
    const box = grown(bounds, SPARE);
    const isLoaded = this.surroundings.keep(box);
    if (this.upToDate && containsSamples(this.upToDate, bounds)) return true;
    if (!isLoaded && this.missedAt === reader.loads) return false;
    const excerpt = reader.read(() =>
      excerptOf(host.surface.edits, [box], ({ distances }) => ({ distances, materials: NO_MATERIAL })),
    );
    this.missedAt = excerpt === undefined ? reader.loads : -1;
    if (excerpt !== undefined) this.upload(box, excerpt);
    return excerpt !== undefined;
  }

  /** Lets the edits leave memory, until the next `cover`. */
  release(): void {
    this.surroundings.release();
  }

  /** Wakes the clumps near new edits. */
  wakeDisturbed(): void {
    for (const { minX, minY, minZ, maxX, maxY, maxZ } of this.disturbed.splice(0)) {
      const toOurs = 0.5 / this.ratio;
      const at = wholeOf(vec3((minX + maxX) * toOurs, (minY + maxY) * toOurs, (minZ + maxZ) * toOurs));
      this.simulation.wakeNear(at, Math.hypot(maxX - minX, maxY - minY, maxZ - minZ) * toOurs);
    }
  }

  private upload(box: SampleBox, excerpt: Octree): void {
    const { buffers, uniforms } = this.simulation;
    if (!this.pool.hold(excerpt)) {
      throw new KarstError('limit', `The edits around the rubble pass the device's limit of ${buffers.largest} bytes.`);
    }
    const nodes: number[] = [];
    uniforms.set({ editRoot: this.pool.writeNodes(excerpt, nodes, 0), groundEpoch: ++this.epoch });
    buffers.grow('inputs', 4 * nodes.length);
    buffers.write('inputs', Uint32Array.from(nodes));
    this.upToDate = box;
  }
}
