export { createRubble } from './create.js';
export type { Rubble, RubbleExplosion, RubbleOptions, RubblePlacement } from './types.js';
