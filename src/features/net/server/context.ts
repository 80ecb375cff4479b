// What the parts of a server know of the server as a whole, and of the client that they work for.
import type { EditResult } from '../../../terrain/edit/types.js';
import type { ExtensionHost } from '../../../world/extension.js';
import type { World } from '../../../world/types.js';
import type { ToClient } from '../protocol.js';
import type { ServeOptions } from '../types.js';
import type { Request } from './change.js';
import type { Limits } from './limits.js';
import type { PlayerState } from './players.js';
import type { SharedGround } from './shared-ground.js';

export interface Peer<Player> {
  readonly player: Player;
  readonly state: PlayerState<Player>;
  readonly link: { readonly isOpen: boolean };
  send(message: ToClient): void;
}

export interface ServerContext<Player> {
  readonly world: World;
  readonly host: ExtensionHost;
  readonly options: ServeOptions<Player>;
  readonly limits: Limits;
  readonly ground: SharedGround;
  /** In voxels: the greatest radius of each ball of an interest. */
  readonly widest: readonly number[];
  /** Whose edit is being committed. A merge, say, has a player but no request. */
  readonly authors: WeakMap<EditResult, { player: Player; peer?: Peer<Player>; request?: Request }>;
  /** Calls the game. If that throws, the world reports it, and the result is undefined. */
  call<Result>(name: string, callback: () => Result): Result | undefined;
  /** Asks the game for leave, and returns the reason if it is not given. Only true is a yes, and a promise is reported. */
  ask(name: string, subject: string, callback: () => unknown): string | undefined;
  /** The record of the terrain, or undefined if it could not be made. */
  describe(): Promise<Uint8Array | undefined>;
  /** Resolves when the edits so far would outlive the process. Those that come during a write share the next. */
  whenStored(): Promise<void>;
}
