// Pages that are built once for a run, and served as the plainest of hosts would: as files, under a sub-path.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { build } from 'vite';
import { oncePerRun } from '../support/once-per-run.js';
import { ADDRESS, settingsFor } from './servers.js';

const SUB_PATH = '/games/karst/';
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.png': 'image/png' };

async function serveFiles(folder) {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, 'http://localhost').pathname.replace(/\/$/, '/index.html');
    const file =
      path.startsWith(SUB_PATH) && (await readFile(join(folder, path.slice(SUB_PATH.length))).catch(() => null));
    if (file) response.writeHead(200, { 'content-type': TYPES[extname(path)] ?? 'application/octet-stream' }).end(file);
    else response.writeHead(404).end();
  });
  await once(server.listen(ADDRESS), 'listening');
  return {
    url: `http://${ADDRESS.host}:${server.address().port}${SUB_PATH}`,
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
}

/** The demo is built as `npm run build:demo` builds it. A test's own page is left unminified, for readable errors. */
export async function serveBuild(folder) {
  const settings = folder === 'demo' ? { mode: 'site' } : { base: './', build: { minify: false } };
  const built = await oncePerRun(folder, (outDir) =>
    build({ ...settingsFor(folder), ...settings, build: { ...settings.build, outDir, reportCompressedSize: false } }),
  );
  return serveFiles(built);
}
