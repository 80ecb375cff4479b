// The features, such as pieces, whose state one client has asked for.
import { divide } from '../../../base/maths/vector.js';
import type { ExtensionHost } from '../../../world/extension.js';
import { type Feed, type Recipient, replicationOf } from '../../replication.js';
import { malformed } from '../codec.js';
import type { SentModels } from '../models.js';
import type { ToClient } from '../protocol.js';
import { sectorKey } from '../sectors.js';
import type { RegionFeed } from './region-feed.js';

const MAX_FEATURES = 16;

interface Subscription {
  readonly serial: number;
  source?: ((recipient: Recipient) => Feed) | undefined;
  feed?: Feed | undefined;
}

export class FeatureFeeds {
  private readonly subscriptions = new Map<string, Subscription>();

  constructor(
    private readonly host: ExtensionHost,
    private readonly regions: RegionFeed,
    private readonly models: SentModels,
    private readonly send: (message: ToClient) => void,
  ) {}

  subscribe(name: string, serial: number | undefined): void {
    this.subscriptions.get(name)?.feed?.close();
    this.subscriptions.delete(name);
    if (serial !== undefined) this.subscriptions.set(name, { serial });
    if (this.subscriptions.size > MAX_FEATURES || name.length > 64) throw malformed('it names no feature');
  }

  update(): void {
    const { sources } = replicationOf(this.host);
    for (const [name, subscription] of this.subscriptions) {
      const source = sources.get(name);
      if (source !== subscription.source) {
        subscription.feed?.close();
        subscription.source = source;
        subscription.feed = source?.(this.recipientFor(subscription));
      }
      subscription.feed?.update();
    }
  }

  close(): void {
    for (const name of this.subscriptions.keys()) this.subscribe(name, undefined);
  }

  private recipientFor({ serial }: Subscription): Recipient {
    const { host, regions } = this;
    return {
      holds(point) {
        const { x, y, z } = divide(point, host.description.voxelSize);
        return regions.held.has(sectorKey([x, y, z, 1]));
      },
      share: (models) => void this.models.share(models),
      send: (bytes) => this.send({ type: 'feature', serial, revision: host.revision, bytes }),
    };
  }
}
