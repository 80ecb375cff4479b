// What lets karst run on every version of three.js that it supports.
import { type Object3D, REVISION } from 'three';
import { KarstError } from '../../base/error.js';

/** The game's version of three.js, such as 188. A build from three's repository has a suffix, as in "189dev". */
export const THREE_REVISION = Number.parseInt(REVISION, 10);

/** Throws `unsupported` if the game's three.js is older than `revision`. `part` names the caller in the message. */
export function requireThree(revision: number, part: string): void {
  if (THREE_REVISION >= revision) return;
  throw new KarstError(
    'unsupported',
    `${part} needs three.js r${revision} (three@0.${revision}) or later, but this program has r${THREE_REVISION}. Upgrade three.js.`,
  );
}

/** The error for a later three.js that has changed something private. `remedy` says how to do without `part`. */
export const changedThreeError = (part: string, remedy: string): KarstError =>
  new KarstError(
    'unsupported',
    `${part} cannot work with three.js r${THREE_REVISION}, whose internals have changed. Upgrade karst, or ${remedy}.`,
  );

/**
 * Tells renderers to free what they keep for an object. Call it in place of `super.dispose()`, which Object3D has only
 * from r186.
 */
export function dispatchDispose(object: Object3D): void {
  object.dispatchEvent({ type: 'dispose' });
}
