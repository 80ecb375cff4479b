import { createContext } from 'react';
import type { World } from '../../../world/types.js';

export interface WorldContextValue {
  readonly world: World;
  /** Keeps an owned world open until the returned function is called. A world that the game gave has none. */
  hold?(): () => void;
}

export const WorldContext = createContext<WorldContextValue | null>(null);
