// What differs between a world that the browser keeps and one that a server does.
import type { World } from 'karst';
import type { Object3D } from 'three/webgpu';
import type { Server } from '../editing/tool-context.js';
import type { Player } from '../player/player.js';
import type { Autosave } from '../saving/autosave.js';
import type { Messages } from '../ui/messages.js';
import type { EquipmentHolder } from './equipment.js';
import type { Geography } from './presets.js';
import type { Start } from './start.js';

export interface SessionHost extends EquipmentHolder {
  readonly player: Player;
  readonly messages: Messages;
}

/** The player's stay in one world. It has either an `autosave` or a `server`. */
export interface Session {
  readonly world: World;
  readonly geography: Geography;
  readonly start: Start;
  /** What it adds to the scene. */
  readonly objects: readonly Object3D[];
  readonly autosave?: Autosave;
  readonly server?: Server;
  /** Call it once the player is in the world. */
  begin(host: SessionHost): void;
  update(seconds: number, host: SessionHost): void;
  /** Disposes of the world. */
  close(): Promise<void>;
}
