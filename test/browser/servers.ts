// Serves a folder of the repository through the project's Vite settings, on a free port.
import { join } from 'node:path';
import { createServer } from 'vite';
import { repository } from './chromium.js';

export const ADDRESS = { host: '127.0.0.1', port: 0 };

/** Servers that run at the same time must not share one. */
const cacheFolder = (name) => join(repository, 'node_modules/.cache/karst', name);

export const settingsFor = (folder) => ({
  configFile: join(repository, 'vite.config.ts'),
  root: join(repository, folder),
  logLevel: 'error',
});

export const handleOf = (server) => ({ url: server.resolvedUrls.local[0], close: () => server.close() });

/** Module by module, as `npm start` does. */
export async function serve(folder, cacheName) {
  const server = await createServer({
    ...settingsFor(folder),
    cacheDir: cacheFolder(`vite-${cacheName}`),
    server: { ...ADDRESS, hmr: false, watch: null, forwardConsole: false },
  });
  return handleOf(await server.listen());
}
