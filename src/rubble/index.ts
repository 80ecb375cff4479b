export { createRubble } from './rubble.js';
export type { Rubble, RubbleExplosion, RubbleOptions, RubblePlacement } from './types.js';
