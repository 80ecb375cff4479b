// The entry point `karst/node`.
export { fileStore } from './file-store.js';
