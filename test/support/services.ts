// Real PostgreSQL and Redis servers for a test: on loopback, on a free port, in a temporary folder.
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { describe, test } from 'vitest';

/** Debian keeps PostgreSQL's server programs off the PATH, in a folder for each version. */
const DEBIAN = '/usr/lib/postgresql';
const FOLDERS = [
  ...process.env.PATH.split(delimiter),
  ...(existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, 'bin')) : []),
];
const find = (program) => FOLDERS.map((folder) => join(folder, program)).find(existsSync);

/** A suite that needs programs. Without them it is skipped with a message, or fails if CI is true. */
export function describeWith(programs, name, define) {
  const missing = programs.filter((program) => !find(program));
  const message = `Not found: ${missing.join(', ')}. Debian's packages are postgresql and redis-server.`;
  if (missing.length > 0 && process.env.CI === 'true') return test(name, () => Promise.reject(new Error(message)));
  if (missing.length > 0) process.stderr.write(`Skipping the tests of ${name}. ${message}\n`);
  describe.skipIf(missing.length > 0)(name, define);
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Resolves when the program has printed `ready`, with the function that stops it by a signal. */
async function launch(program, args, options, ready) {
  const child = spawn(find(program), args, { ...options, env: { ...process.env, LC_ALL: 'C' } });
  const closed = once(child, 'close');
  await new Promise((resolve, reject) => {
    let output = '';
    const read = (text) => {
      output += text;
      if (output.includes(ready)) resolve();
    };
    for (const stream of [child.stdout, child.stderr]) stream.on('data', read);
    closed.then(() => reject(new Error(`${program} ended: ${output}`)), reject);
  });
  return (signal) => {
    child.kill(signal);
    return closed;
  };
}

export async function startPostgres() {
  const [folder, port] = [mkdtempSync(join(tmpdir(), 'karst-postgres-')), await freePort()];
  const options = { cwd: folder };
  if (process.getuid?.() === 0) {
    // PostgreSQL refuses to run as root.
    [options.uid, options.gid] = ['-u', '-g'].map((flag) => Number(execFileSync('id', [flag, 'nobody'])));
    chownSync(folder, options.uid, options.gid);
  }
  const setUp = ['-D', folder, '-U', 'karst', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync'];
  await promisify(execFile)(find('initdb'), setUp, options);
  const args = ['-D', folder, '-h', '127.0.0.1', '-p', port, '-k', ''];
  const start = () => launch('postgres', args, options, 'ready to accept connections');
  let stop = await start();
  return {
    port,
    urlOf: (database, user = 'karst') => `postgres://${user}@127.0.0.1:${port}/${database}`,
    /** Ends the server as a crash would, runs `meanwhile`, and starts it again. */
    async restart(meanwhile) {
      await stop('SIGQUIT');
      await meanwhile?.();
      stop = await start();
    },
    async stop() {
      await stop('SIGQUIT');
      rmSync(folder, { recursive: true });
    },
  };
}

export async function startRedis() {
  const [folder, port] = [mkdtempSync(join(tmpdir(), 'karst-redis-')), await freePort()];
  const args = ['--bind', '127.0.0.1', '--port', port, '--save', ''];
  const stop = await launch('redis-server', args, { cwd: folder }, 'Ready to accept connections');
  return {
    url: `redis://127.0.0.1:${port}`,
    async stop() {
      await stop('SIGTERM');
      rmSync(folder, { recursive: true });
    },
  };
}
