// Worlds to compare with. They live in processes of their own, so that they count in no measure of the soaked world.
import { fork } from 'node:child_process';
import type { EventEmitter } from 'node:events';
import { type Endpoint, expose, type Remote, wrap } from 'comlink';
import { createWorld, decodeEdits, decodeModel, type VoxelModel, type World } from 'karst';
import { fileStore } from 'karst/node';
import { type Memory, measureMemory } from './memory.js';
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

  async openSnapshot(snapshot: Uint8Array): Promise<string> {
    const world = await createWorld({ snapshot, workers: 0 });
    const checksum = await world.checksum();
    await world.dispose();
    return checksum;
  }

  /** `memory` is what the edits, their records and their hashes take in a world that has done nothing else. */
  async openStore(directory: string): Promise<{ state: WorldState; memory: Memory }> {
    const before = await measureMemory(0);
    const world = await createWorld({ store: fileStore(directory), workers: 1 });
    // The empty edit resolves once the worker has its copy of the edits.
    await world.edit([]);
    const state = await stateOf(world);
    const { main, workers } = await measureMemory(1);
    await world.dispose();
    return { state, memory: { main: main - before.main, workers } };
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
