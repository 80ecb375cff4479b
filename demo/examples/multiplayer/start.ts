// Starts the game's server, and Vite for the page. Usage: npm run example:multiplayer -- [PORT]
import { createWorld } from 'karst';
import { createServer } from 'vite';
import { PORT } from './protocol.js';
import { startServer } from './server.js';
import { SPAWN, TERRAIN } from './site.js';

// With `store: fileStore(directory)`, the world would outlive the process.
const world = await createWorld({ terrain: TERRAIN });
const { port } = await startServer({ world, spawn: SPAWN }, { port: Number(process.argv[2] ?? PORT) });

const vite = await (await createServer()).listen();
console.log(`Open this in two windows: ${vite.resolvedUrls?.local[0]}examples/multiplayer/?port=${port}`);
