// Pages that are built once for a run, and served as the plainest of hosts would: as files, under a sub-path.
import { EventEmitter, once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { basename, extname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { build } from 'vite';
import { oncePerRun } from '../support/once-per-run.js';
import { ADDRESS, settingsFor } from './servers.js';

const SUB_PATH = '/games/karst/';
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.png': 'image/png' };

/** `posts` emits the body of each POST, under the last part of its path. */
async function serveFiles(folder) {
  const posts = new EventEmitter();
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, 'http://localhost').pathname.replace(/\/$/, '/index.html');
    if (request.method === 'POST') {
      posts.emit(basename(path), await text(request));
      return response.end();
    }
    const file =
      path.startsWith(SUB_PATH) && (await readFile(join(folder, path.slice(SUB_PATH.length))).catch(() => null));
    if (file) response.writeHead(200, { 'content-type': TYPES[extname(path)] ?? 'application/octet-stream' }).end(file);
    else response.writeHead(404).end();
  });
  await once(server.listen(ADDRESS), 'listening');
  return {
    url: `http://${ADDRESS.host}:${server.address().port}${SUB_PATH}`,
    posts,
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
