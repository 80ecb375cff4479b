// Worlds to compare with. They live in processes of their own, so that they count in no measure of the soaked world.
import { fork } from 'node:child_process';
import type { EventEmitter } from 'node:events';
import { readFile } from 'node:fs/promises';
import { type Endpoint, expose, type Remote, wrap } from 'comlink';
import { createWorld, decodeEdits, decodeModel, type VoxelModel, type World } from 'karst';
import { fileStore } from 'karst/node';
import { verifySave } from '../../src/adapters/node/recovery/verify.js';
import { TERRAIN } from './terrain.js';

export const REFERENCE_FLAG = '--reference';

export interface WorldState {
  readonly revision: number;
  readonly checksum: string;
}

/** Nothing may edit the world meanwhile. */
export const stateOf = async (world: World): Promise<WorldState> => ({
  checksum: await world.checksum(),
  revision: world.revision,
});

class ReferenceWorlds {
  private replica!: World;
  private known = new Map<string, VoxelModel>();

  async startReplica(seed: number, models: Uint8Array[]): Promise<void> {
    this.known = new Map(models.map(decodeModel).map((model) => [model.id, model]));
    this.replica = await createWorld({ seed, terrain: TERRAIN, workers: 0, undoMemory: 0 });
  }

  async apply(messages: Uint8Array[]): Promise<void> {
    await Promise.all(messages.map((bytes) => this.replica.edit(decodeEdits(bytes, this.known))));
  }

  replicaChecksum(): Promise<string> {
    return this.replica.checksum();
  }

  async openSnapshot(file: string): Promise<string> {
    const world = await createWorld({ snapshot: await readFile(file), workers: 0 });
    const checksum = await world.checksum();
    await world.dispose();
    return checksum;
  }

  /** The world reads only what it needs, so the whole store is verified first. */
  async openStore(directory: string): Promise<WorldState> {
    await verifySave(directory, (problem) => {
      throw problem;
    });
    const world = await createWorld({ store: fileStore(directory), workers: 0 });
    const state = await stateOf(world);
    await world.dispose();
    return state;
  }
}

function endpointOf(peer: EventEmitter & { send?(message: object): unknown }): Endpoint {
  const events = new EventTarget();
  peer.on('message', (data) => events.dispatchEvent(new MessageEvent('message', { data })));
  return {
    postMessage: (message) => peer.send?.(message),
    addEventListener: events.addEventListener.bind(events),
    removeEventListener: events.removeEventListener.bind(events),
  };
}

export function serveReferenceWorlds(): void {
  expose(new ReferenceWorlds(), endpointOf(process));
  process.on('disconnect', () => process.exit());
}

export type RemoteReference = Remote<ReferenceWorlds>;

/** Starts a child process for the reference worlds. The child ends when this process does. */
export function startReferenceProcess(): RemoteReference {
  const child = fork(process.argv[1], [REFERENCE_FLAG], { serialization: 'advanced' });
  child.on('exit', (code, signal) => {
    throw new Error(`A reference process ended with ${signal ?? code}.`);
  });
  return wrap<ReferenceWorlds>(endpointOf(child));
}
