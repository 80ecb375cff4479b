// The entry point `karst/rubble`.
export { createRubble, storedRubble } from './create.js';
export type { Rubble, RubbleExplosion, RubbleOptions, RubblePlacement, StoredRubble } from './types.js';
