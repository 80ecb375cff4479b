// What a server keeps for each player. It outlasts a link for a while, so reconnecting loses no undo and gains no rate.
import type { ExtensionHost, SeparateHistory } from '../../../world/extension.js';
import { Allowance } from './allowance.js';
import type { Limits } from './limits.js';

/** In milliseconds. */
const KEPT_FOR = 120_000;

export interface PlayerState {
  readonly history: SeparateHistory;
  /** In edits, and in bytes from the player's clients. */
  readonly editing: Allowance;
  readonly traffic: Allowance;
  links: number;
  leftAt: number;
}

export class Players {
  private readonly states = new Map<unknown, PlayerState>();

  constructor(
    private readonly host: ExtensionHost,
    private readonly limits: Limits,
  ) {}

  enter(id: unknown): PlayerState {
    const { undoMemory, editsPerSecond, messageBytes } = this.limits;
    const bytesPerSecond = Math.max(messageBytes, 2 ** 18, 1024 * editsPerSecond);
    const state = this.states.get(id) ?? {
      history: this.host.addHistory(undoMemory),
      editing: new Allowance(editsPerSecond, Math.max(2 * editsPerSecond, 1)),
      traffic: new Allowance(bytesPerSecond, 2 * bytesPerSecond),
      ...{ links: 0, leftAt: 0 },
    };
    state.links++;
    this.states.set(id, state);
    return state;
  }

  leave(state: PlayerState): void {
    state.links--;
    state.leftAt = performance.now();
  }

  /** Forgets the players who left before that time. */
  sweep(before = performance.now() - KEPT_FOR): void {
    for (const [id, { links, leftAt, history }] of this.states) {
      if (links > 0 || leftAt > before) continue;
      history.release();
      this.states.delete(id);
    }
  }
}
