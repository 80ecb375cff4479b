// The entry point `karst/rubble/three`.
export { RubbleView } from './view.js';
