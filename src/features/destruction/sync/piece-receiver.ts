// Gives the replica of a joined world the updates that its server sends.
import type { VoxelModel } from '../../../volume/model/model.js';
import type { Unsubscribe } from '../../../world/extension.js';
import { type FeatureMessage, type Receiver, replicationOf } from '../../replication.js';
import type { LivePieces } from '../live-pieces.js';
import { MAX_COUNT, malformed, type SyncMessage } from './piece-codec.js';
import type { Replica } from './replica.js';
import { FEATURE, readUpdate } from './update.js';

type Content = Pick<SyncMessage, 'pieces' | 'removals' | 'explosions'>;

const NOTHING: Content = { pieces: new Map(), removals: new Map(), explosions: [] };

class PieceReceiver implements Receiver {
  /** The pieces from an earlier link. They stay until the server has said which it still has, so that those do not flicker. */
  private unconfirmed = new Set<number>();

  constructor(
    private readonly live: LivePieces,
    private readonly replica: Replica,
  ) {}

  receive({ bytes, revision, precedesEdit }: FeatureMessage, models: ReadonlyMap<string, VoxelModel>): void {
    const content = bytes.length > 0 ? this.read(bytes, models) : NOTHING;
    this.live.inBackground(this.replica.take({ ...content, revision, precedesEdit }));
  }

  restart(): void {
    this.replica.dropWaiting();
    this.unconfirmed = new Set(this.replica.latest.keys());
  }

  private read(bytes: Uint8Array, models: ReadonlyMap<string, VoxelModel>): Content {
    const { unconfirmed, replica } = this;
    const { isComplete, explosions, removals, ...update } = readUpdate(
      bytes,
      replica.latest,
      models,
      this.live.env.voxelSize,
    );
    const pieces = new Map(replica.latest);
    for (const [id, state] of update.pieces) {
      pieces.set(id, state);
      unconfirmed.delete(id);
    }
    for (const id of removals.keys()) pieces.delete(id);
    if (isComplete) {
      for (const id of unconfirmed) pieces.delete(id);
      unconfirmed.clear();
    }
    if (pieces.size > MAX_COUNT) throw malformed();
    return { pieces, removals, explosions };
  }
}

export const followServer = (live: LivePieces, replica: Replica): Unsubscribe =>
  replicationOf(live.env.host).addReceiver(FEATURE, new PieceReceiver(live, replica));
