// The entry point `karst/node`.
export { fileStore } from './file-store.js';
export type { PostgresPool } from './postgres/pool.js';
export { postgresStore } from './postgres-store.js';
