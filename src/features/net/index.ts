// 'karst/net': one world on a server, shared with its clients.
export { joinWorld } from './client/join.js';
export { serveWorld } from './server/serve.js';
export type { JoinedWorld, JoinOptions, ServeOptions, ServerLimits, Socket, WorldServer } from './types.js';
