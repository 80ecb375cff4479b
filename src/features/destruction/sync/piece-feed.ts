// Keeps each client of a served world up to date with the pieces on the ground that it holds.
import { distanceBetween } from '../../../base/maths/vector.js';
import type { Unsubscribe } from '../../../world/extension.js';
import { type EncodedModel, type Feed, type Recipient, replicationOf } from '../../replication.js';
import { type LivePieces, type Removal, UNLOADED } from '../live-pieces.js';
import type { Impact } from './piece-codec.js';
import { type PublishedPiece, PublishedPieces } from './published-pieces.js';
import { FEATURE, writeUpdate } from './update.js';

/** In bytes of models: how much of the pieces that were there already goes into one update. The rest follow. */
const CATCH_UP_BYTES = 2 ** 15;

/** An update while it is being put together. `added` has the models of the pieces that are new to the client. */
interface News {
  readonly explosions: Impact[];
  readonly pieces: Uint8Array[];
  readonly added: EncodedModel[];
  readonly removals: Map<number, Removal>;
}

class PieceFeed implements Feed {
  /** The version of each piece that the client has, by id. */
  private readonly versions = new Map<number, number>();
  /** `live.changes` at the last update. */
  private changes: number;
  /** `published.version` and `recipient.groundChanges` at the last update that left no piece out. */
  private seen = { version: 0, ground: -1 };
  private isComplete = false;

  constructor(
    private readonly published: PublishedPieces,
    private readonly recipient: Recipient,
    readonly close: () => void,
  ) {
    this.changes = published.live.changes;
  }

  update(): void {
    const { published, recipient, versions } = this;
    const [all, news] = [published.current(), this.changedPieces()];
    const since = this.seen.ground === recipient.groundChanges ? this.seen.version : 0;
    let [room, isBehind] = [CATCH_UP_BYTES, false];
    for (const piece of all) {
      if (piece.version <= since) continue;
      const { id } = piece.body.piece;
      if (!recipient.holds(piece.center)) {
        if (versions.delete(id)) news.removals.set(id, UNLOADED);
      } else if (versions.has(id)) this.tell(piece, news);
      else if (room > 0) {
        room -= piece.body.shape.bytes.length;
        this.tell(piece, news);
      } else isBehind = true;
    }
    if (!isBehind) this.seen = { version: published.version, ground: recipient.groundChanges };
    const wasComplete = this.isComplete;
    this.isComplete ||= !isBehind && recipient.hasItsGround;
    this.send(news, this.isComplete !== wasComplete);
  }

  /** Motion is left out, or a client would get it as often as it gets edits. */
  beforeEdit(): void {
    this.send(this.changedPieces(), false);
  }

  /** Sends an explosion at once, with the motion of what it has thrown. */
  explode(impact: Impact): void {
    const { point, radius } = impact;
    if (!this.recipient.holds(point)) return;
    const [all, news] = [this.published.current(), { ...this.changedPieces(), explosions: [impact] }];
    for (const piece of all) {
      const { body, center } = piece;
      if (this.versions.has(body.piece.id) && distanceBetween(center, point) <= 2 * radius + body.radius)
        this.tell(piece, news);
    }
    this.send(news, true);
  }

  /** The pieces that have come or gone. These never wait, since they take the place of ground or of one another. */
  private changedPieces(): News {
    const { published, versions } = this;
    const { byId, removals, changes } = published.live;
    const news: News = { explosions: [], pieces: [], added: [], removals: new Map() };
    if (changes === this.changes) return news;
    for (const id of versions.keys()) {
      if (byId.has(id)) continue;
      versions.delete(id);
      news.removals.set(id, removals.get(id) ?? UNLOADED);
    }
    for (const body of byId.values()) {
      const piece = body.addedAt > this.changes && published.of(body);
      if (piece && this.recipient.holds(piece.center)) this.tell(piece, news);
    }
    this.changes = changes;
    return news;
  }

  private tell(piece: PublishedPiece, { pieces, added }: News): void {
    const { id } = piece.body.piece;
    const version = this.versions.get(id);
    if (version === piece.version) return;
    if (version === undefined) added.push(piece.body.shape);
    pieces.push(piece.bytes(version === undefined));
    this.versions.set(id, piece.version);
  }

  private send(news: News, isNeeded: boolean): void {
    if (!isNeeded && news.pieces.length + news.removals.size === 0) return;
    this.recipient.share(news.added);
    this.recipient.send(writeUpdate({ ...news, isComplete: this.isComplete }));
  }
}

/** Offers the pieces to the clients of whatever serves the world, now or later. */
export function sharePieces(live: LivePieces): Unsubscribe {
  const [published, feeds] = [new PublishedPieces(live), new Set<PieceFeed>()];
  live.onExplosion = (impact) => {
    published.reset();
    for (const feed of feeds) feed.explode(impact);
  };
  return replicationOf(live.env.host).addSource(FEATURE, (recipient) => {
    const feed: PieceFeed = new PieceFeed(published, recipient, () => {
      feeds.delete(feed);
      if (feeds.size === 0) published.reset();
    });
    feeds.add(feed);
    return feed;
  });
}
