// A cube of the edit octree that is kept as one record, and is in memory only while it is in use.
import { type Octree, REGION_SIDE } from '../../volume/octree.js';
import type { PackedTree, Packer } from '../../volume/packed-tree.js';
import type { Cube } from '../../volume/sample-box.js';
import { SUMMARY_LINES, type SummaryPart } from '../../volume/summary.js';

/** The two things that are read from a store for a page. */
export type PagePart = 'content' | 'summary';

export interface PageLoader {
  /** Gives a page its children, or throws `not-loaded`. */
  unpack(page: Page): readonly Octree[];
  /** Asks for a part to be loaded. Until then, null stands for it. */
  want(page: Page, part: PagePart): null;
}

/** Every member has a value from the start, so that all pages have one shape. Each read of a sample passes six of them. */
export class Page implements Packer {
  /**
   * Whether the page's record is the present one under its key. Only then may its children be dropped. It is false from
   * the edit that makes the page until that is packed, and again from the edit that replaces it.
   */
  isPacked = false;
  isReplaced = false;
  /** Each tells a record from any other under its key. A page whose summary is empty has no record of that. */
  digest = 0;
  summaryDigest: number | undefined = undefined;
  /** The content of the page's record, and its summary, while they are in memory. */
  content: Uint8Array | undefined = undefined;
  summary: PackedTree | undefined = undefined;
  /** A region's parts of the summaries, from when it is encoded until they are. */
  parts: SummaryPart[] | undefined = undefined;
  /** For the cache: what the page holds, whether it was read lately, and how many reads are waiting for it. */
  bytes = 0;
  isUsed = true;
  pins = 0;

  constructor(
    private readonly loader: PageLoader,
    readonly cube: Cube,
    public children: readonly Octree[] | null = null,
  ) {}

  get isRegion(): boolean {
    return this.cube[3] === REGION_SIDE;
  }

  open(): readonly Octree[] {
    this.isUsed = true;
    return this.children ?? this.loader.unpack(this);
  }

  packed(spacing: number): PackedTree | undefined {
    this.isUsed = true;
    if (!this.isRegion && this.isPacked && spacing * SUMMARY_LINES >= this.cube[3])
      return this.summaryDigest === undefined ? null : (this.summary ?? this.loader.want(this, 'summary'));
    if (this.children) return undefined;
    // An index is asked for too, even if the store could give it at once, since loading leaves time for other tasks.
    if (!this.content) return this.loader.want(this, 'content');
    return this.isRegion ? this.content : undefined;
  }
}
