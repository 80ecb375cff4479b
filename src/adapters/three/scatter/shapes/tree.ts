import type { Outline } from './impostor.js';
import type { Model } from './mesh-builder.js';
import type { Sheet } from './texture-canvas.js';

/** A tree in two degrees of detail, and the card that holds it in the distance. */
export interface Tree {
  readonly sheet: Sheet;
  readonly near: Model;
  readonly middle: Model;
  readonly outline: Outline;
  /** Solid, for beyond the cards. */
  readonly farthest?: Model;
}
