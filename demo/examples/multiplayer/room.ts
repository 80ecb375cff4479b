// The authority: it alone edits the world, and tells every client what it did.
import { type Client, Room } from '@colyseus/core';
import { encodeEdits, encodeModel, KarstError, type Vec3, type VoxelModel, type World } from 'karst';
import { type Answer, type Applied, type EditRequest, modelsIn, type Welcome } from './protocol.js';
import { Player, Referee, Refusal } from './rules.js';

export interface Site {
  world: World;
  /** Where players stand. */
  spawn: Vec3;
}

const POLICY_VIOLATION = 1008;
const dismiss = (client: Client): void => client.leave(POLICY_VIOLATION, 'Malformed request.');

export class QuarryRoom extends Room {
  override maxClients = 16;
  override autoDispose = false;
  private site!: Site;
  private unsubscribe?: () => void;
  private readonly referee = new Referee();
  /** The props that every client has. The referee limits their number. */
  private readonly known = new Map<string, VoxelModel>();

  override onCreate(site: Site): void {
    this.site = site;
    // The event comes in the order of revisions, and for the server's own edits and undos too.
    this.unsubscribe = site.world.on('edit', ({ revision, edits }) => {
      const bytes = encodeEdits(edits, this.known);
      const props = modelsIn(edits).filter((model) => this.referee.isProp(model));
      this.broadcast('applied', { revision, bytes, keep: props.map(({ id }) => id) } satisfies Applied);
      for (const model of props) this.known.set(model.id, model);
    });
    this.onMessage('request', (client, request) => this.answer(client, request));
    // Colyseus's own handler for unknown types throws on a long name, which would end the process.
    this.onMessage('__no_message_handler', dismiss);
  }

  /** Broadcasts reach the client from this moment, so what the snapshot lacks is in them. */
  override async onJoin(client: Client): Promise<void> {
    const { world, spawn } = this.site;
    client.userData = new Player(spawn);
    const models = [...this.known.values()].map(encodeModel);
    // What the server keeps with `setData`, such as accounts, is not for players.
    const snapshot = await world.save({ data: false });
    client.send('welcome', { snapshot, models, position: spawn } satisfies Welcome);
  }

  override onDispose(): void {
    this.unsubscribe?.();
  }

  /** The request may be anything at all. */
  private async answer(client: Client, request?: Partial<EditRequest> | null): Promise<void> {
    const { id, bytes } = request ?? {};
    if (typeof id !== 'number' || !(bytes instanceof Uint8Array)) return dismiss(client);
    let refusal: string | null = null;
    try {
      await this.site.world.edit(this.referee.admit(client.userData, bytes));
    } catch (error) {
      const isExpected = error instanceof Refusal || error instanceof KarstError;
      if (!isExpected) console.error(error);
      refusal = isExpected ? error.message : 'The server failed.';
    }
    client.send('answer', { id, refusal } satisfies Answer);
  }
}
