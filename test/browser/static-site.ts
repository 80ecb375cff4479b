// Builds what `npm run build:demo` does, and serves it as the plainest of hosts would.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { build } from 'vite';
import { repository } from './chromium.js';
import { ADDRESS } from './servers.js';

const SUB_PATH = '/games/karst/';
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.png': 'image/png' };

export async function serveSite() {
  const outDir = join(repository, 'node_modules/.cache/karst/site');
  const configFile = join(repository, 'vite.config.ts');
  await build({ configFile, mode: 'site', logLevel: 'error', build: { outDir, reportCompressedSize: false } });

  const server = createServer(async (request, response) => {
    const path = new URL(request.url, 'http://localhost').pathname.replace(/\/$/, '/index.html');
    const file =
      path.startsWith(SUB_PATH) && (await readFile(join(outDir, path.slice(SUB_PATH.length))).catch(() => null));
    if (file) response.writeHead(200, { 'content-type': TYPES[extname(path)] ?? 'application/octet-stream' }).end(file);
    else response.writeHead(404).end();
  });
  await once(server.listen(ADDRESS), 'listening');
  return {
    url: `http://${ADDRESS.host}:${server.address().port}${SUB_PATH}`,
    close: () => new Promise((resolve) => server.close(resolve)),
  };
}
