// The ground that a client wants, for its viewers and its holds, and how far the server has got with it.
import { disposedError, type KarstError } from '../../../base/error.js';
import type { Rings } from '../../../terrain/lod/rings.js';
import { type Hold, QUERY_REACH } from '../../../terrain/paging/pager.js';
import { boxAround, type Cube, grown, type SampleBox } from '../../../volume/sample-box.js';
import { interestOf, MAX_LOADED_SECTORS, narrowed, reaches, type ViewLimits } from '../interest.js';
import type { MessageOf } from '../protocol.js';
import { cubesIn, SECTOR_SIDE, sectorKey } from '../sectors.js';

export interface AreaOwner {
  /** Whether the ground on show has all of the box. */
  holds(box: SampleBox): boolean;
  ask(interest: MessageOf<'interest'>): void;
  showViewers(viewers: Rings[], abrupt: boolean): void;
}

interface Waiter {
  resolve(): void;
  reject(error: KarstError): void;
}

export class Area {
  viewers: Rings[] = [];
  /** The number of the last interest that was sent, and of the last that has been met. */
  serial = 0;
  private met = 0;
  /** The viewers wait for their ground, since fine chunks must not be made from summaries. */
  private unshown: { abrupt: boolean; serial: number } | undefined;
  /** Each held box, with its waiter until it has come. */
  private readonly boxes = new Map<SampleBox, Waiter | undefined>();
  private waiters: (Waiter & { serial: number })[] = [];
  private asked = '';
  private isDue = false;
  private hasEnded = false;

  constructor(
    private readonly owner: AreaOwner,
    public limits: ViewLimits,
  ) {}

  setViewers(viewers: Rings[], abrupt: boolean): void {
    this.viewers = viewers.map((rings) => narrowed(rings, this.limits));
    this.unshown = { abrupt: abrupt || Boolean(this.unshown?.abrupt), serial: Infinity };
    this.askSoon();
    this.showViewers();
  }

  /** `loaded` waits for as long as it takes, since a server that refuses the box now may allow it later. */
  hold(box: SampleBox): Hold {
    const held = grown(box, QUERY_REACH);
    const loaded = new Promise<void>((resolve, reject) => {
      const isThere = this.owner.holds(held);
      this.boxes.set(held, isThere ? undefined : { resolve, reject });
      if (isThere) resolve();
    });
    this.askSoon();
    const release = (): void => {
      this.boxes.get(held)?.resolve();
      if (this.boxes.delete(held)) this.askSoon();
    };
    return { box, loaded, release };
  }

  isHeld(sector: Cube): boolean {
    return this.heldSectors().has(sectorKey(sector));
  }

  /** Resolves when the server has sent all that it will for the present area, as of a moment after this call. */
  settled(): Promise<void> {
    if (this.hasEnded) return Promise.resolve();
    this.askAgain();
    return new Promise((resolve, reject) => this.waiters.push({ serial: this.serial + 1, resolve, reject }));
  }

  askAgain(): void {
    this.asked = '';
    this.askSoon();
  }

  /** Call this after each change to the ground, with the last interest that the server has met by then. */
  review(met = this.met): void {
    this.met = met;
    for (const [box, waiter] of this.boxes) {
      if (!waiter || !this.owner.holds(box)) continue;
      this.boxes.set(box, undefined);
      waiter.resolve();
    }
    this.showViewers();
    this.waiters = this.waiters.filter(({ serial, resolve }) => serial > met || void resolve());
  }

  /** No more ground will come. */
  end(isDisposed: boolean): void {
    this.hasEnded = true;
    if (isDisposed) for (const waiter of [...this.waiters, ...this.boxes.values()]) waiter?.reject(disposedError());
    else this.review(Infinity);
  }

  private showViewers(): void {
    const { unshown, viewers, owner } = this;
    if (!unshown) return;
    const isNearHeld = ([{ center, radius }]: Rings): boolean => owner.holds(boxAround([center], radius));
    if (this.met < unshown.serial && !viewers.every(isNearHeld)) return;
    this.unshown = undefined;
    owner.showViewers(viewers, unshown.abrupt);
  }

  private heldSectors(): Map<number, Cube> {
    const sectors = new Map<number, Cube>();
    for (const box of this.boxes.keys())
      for (const sector of cubesIn(box, SECTOR_SIDE)) sectors.set(sectorKey(sector), sector);
    return sectors;
  }

  private askSoon(): void {
    if (this.isDue) return;
    this.isDue = true;
    queueMicrotask(() => {
      this.isDue = false;
      const viewers = this.viewers.map(interestOf);
      const isSeen = (sector: Cube): boolean => viewers.some(([ball]) => reaches(ball, sector));
      const unseen = [...this.heldSectors()].filter(([, sector]) => !isSeen(sector)).slice(0, MAX_LOADED_SECTORS);
      const sectors = unseen.sort(([a], [b]) => a - b).map(([, sector]) => sector);
      const asked = JSON.stringify([viewers, sectors]);
      if (asked !== this.asked)
        this.owner.ask({
          type: 'interest',
          serial: ++this.serial,
          isWaiting: this.waiters.length > 0,
          viewers,
          sectors,
        });
      this.asked = asked;
      if (this.unshown) this.unshown.serial = this.serial;
      this.showViewers();
    });
  }
}
