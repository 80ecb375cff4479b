// Keeps the pages that were used last, up to a number of bytes, by the second-chance rule.
import { NODE_BYTES } from '../../volume/block.js';
import { treeBytes } from '../../volume/octree.js';
import { overlaps, type SampleBox } from '../../volume/sample-box.js';
import type { Page } from './page.js';

/** The most pages that making room for one may look at, so that many held pages do not slow down every load. */
const MAX_SCAN = 64;

/** About what a closed page takes, with its hash and its share of the branches above it. */
const ENTRY_BYTES = 4 * NODE_BYTES;

/** The memory of an index or a summary, without what the pages in it hold. */
const indexBytes = (node: unknown): number =>
  Array.isArray(node)
    ? node.reduce((sum, child) => sum + indexBytes(child), NODE_BYTES)
    : node
      ? ENTRY_BYTES + ((node as Uint8Array).length ?? 0)
      : 0;

const bytesOf = ({ isRegion, children, content, summary }: Page): number =>
  (isRegion ? treeBytes(children) : indexBytes(children)) + indexBytes(content) + indexBytes(summary);

export class PageCache {
  /** The pages in these boxes stay in memory, although a region there may be packed again. */
  readonly held = new Set<SampleBox>();
  private readonly pages = new Set<Page>();
  private bytes = 0;

  constructor(private readonly maxBytes: number) {}

  /** Notes that a packed page has come to hold more. */
  update(page: Page, bytes = bytesOf(page)): void {
    if (!page.isPacked) return;
    this.pages.add(page);
    this.bytes += bytes - page.bytes;
    page.bytes = bytes;
  }

  /** The page keeps what it holds, for as long as anything refers to it. */
  remove(page: Page): void {
    this.pages.delete(page);
    this.bytes -= page.bytes;
    page.bytes = 0;
  }

  trim(): void {
    let left = Math.min(this.pages.size, MAX_SCAN);
    for (const page of this.pages) {
      if (this.bytes <= this.maxBytes || left-- <= 0) return;
      const { bytes, content } = page;
      this.remove(page);
      if (page.isUsed || page.pins > 0) this.update(page, bytes);
      else if (![...this.held].some((box) => overlaps(box, ...page.cube))) {
        page.children = null;
        page.content = page.summary = undefined;
        left++;
      } else if (page.isRegion && content) {
        page.children = null;
        this.update(page);
      } else this.update(page, bytes);
      page.isUsed = false;
    }
  }
}
