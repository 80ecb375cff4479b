// Lets what draws a world find its destruction, without loading the code that runs one.
import type { ExtensionHost } from '../../world/extension.js';
import type { Destruction } from './types.js';

/** A world's newest destruction, until that is disposed. */
export const destructionOf = new WeakMap<ExtensionHost, Destruction<unknown>>();
