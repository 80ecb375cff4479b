export { RubbleView } from './view.js';
