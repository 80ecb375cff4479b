// Where a feature's state meets a server or a client, without either importing the other.
import type { Vec3 } from '../base/maths/vector.js';
import type { VoxelModel } from '../volume/model/model.js';
import type { ExtensionHost, Unsubscribe } from '../world/extension.js';

/** One client, as a feature on the server sees it. */
export interface Recipient {
  /** Whether the client holds the ground at a point, in metres. */
  holds(point: Vec3): boolean;
  /** Sends the models that the client lacks. The next message may then name them by id. */
  share(models: readonly VoxelModel[]): void;
  send(bytes: Uint8Array): void;
}

/** What a feature keeps for one client. */
export interface Feed {
  /** Sends what has changed. It is called before each edit is sent, and ten times a second while the link has room. */
  update(): void;
  close(): void;
}

export interface Receiver {
  /**
   * Takes a message as it arrives. `revision` is the server's at the time, which the client's world then reaches. `models` is
   * good only during the call. Throwing ends the link.
   */
  receive(bytes: Uint8Array, revision: number, models: ReadonlyMap<string, VoxelModel>): void;
  /** A new link has begun, with a new feed. */
  restart(): void;
}

export class Replication {
  /** On a server: how to make each feature's feed, by its name. */
  readonly sources = new Map<string, (recipient: Recipient) => Feed>();
  /** On a client. A server sends a feature's messages only while the client has its receiver. */
  readonly receivers = new Map<string, Receiver>();
  /** Set by a client, and called when `receivers` has changed. */
  onReceivers: (() => void) | undefined;

  addSource(name: string, open: (recipient: Recipient) => Feed): Unsubscribe {
    this.sources.set(name, open);
    return () => void (this.sources.get(name) === open && this.sources.delete(name));
  }

  addReceiver(name: string, receiver: Receiver): Unsubscribe {
    this.receivers.set(name, receiver);
    this.onReceivers?.();
    return () => {
      if (this.receivers.get(name) !== receiver) return;
      this.receivers.delete(name);
      this.onReceivers?.();
    };
  }
}

const replications = new WeakMap<ExtensionHost, Replication>();

export function replicationOf(host: ExtensionHost): Replication {
  const replication = replications.get(host) ?? new Replication();
  replications.set(host, replication);
  return replication;
}
