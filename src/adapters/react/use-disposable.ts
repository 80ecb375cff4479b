import { useEffect, useState } from 'react';
import type { World } from '../../world/types.js';
import { isOpen } from './world/is-open.js';

/** An object that an effect has made. A render can come after its clean-up, so users must ask whether it is alive. */
export interface Made<Value> {
  readonly value: Value;
  /** False once the object or its world has been disposed. */
  readonly isAlive: boolean;
}

/**
 * Makes an object in an effect, so that a render that is thrown away leaks nothing, and disposes of it in the
 * clean-up. It is made again when `create` changes. The result is null until the first is made.
 */
export function useDisposable<Value extends { dispose(): void }>(
  world: World,
  create: () => Value,
): Made<Value> | null {
  const [state, setState] = useState<Made<Value> | null>(null);
  useEffect(() => {
    const value = create();
    let isDisposed = false;
    setState({
      value,
      get isAlive() {
        return !isDisposed && isOpen(world);
      },
    });
    return () => {
      isDisposed = true;
      value.dispose();
    };
  }, [world, create]);
  return state;
}
