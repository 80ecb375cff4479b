// What lets karst run on every version of three.js that it supports.
import { type Object3D, REVISION } from 'three';
import { KarstError } from '../../base/error.js';

/** Throws `unsupported` if the game's three.js is older than `revision`. `part` names the caller in the message. */
export function requireThree(revision: number, part: string): void {
  // A build from three's repository has a suffix, as in "189dev".
  const found = Number.parseInt(REVISION, 10);
  if (found >= revision) return;
  throw new KarstError(
    'unsupported',
    `${part} needs three.js r${revision} (three@0.${revision}) or later, but this program has r${found}. Upgrade three.js.`,
  );
}

/**
 * Tells renderers to free what they keep for an object. Call it in place of `super.dispose()`, which Object3D has only
 * from r186.
 */
export function dispatchDispose(object: Object3D): void {
  object.dispatchEvent({ type: 'dispose' });
}
