// One writer to a directory, by a lock that a killed process does not keep. Each writer makes a file of its own and
// then looks for others, so two that come at once may both back off, but never both go on.
import { createHash, randomUUID } from 'node:crypto';
import { readdir, readFile, readlink, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { dirname, join } from 'node:path';

/** The place, the process's id and start, the directory where it was made, and a random part. */
const LOCK_NAME = /^lock\.(\w+)\.(\d+)\.(\d+)\.(?:(\d+-\d+)_)?[\w-]+$/;
/** Times in milliseconds. The lock of a process that cannot be inspected holds for as long as its file is touched. */
const HEARTBEAT = 5000;
const SILENCE_LIMIT = 30_000;
const UNKNOWN_START = '0';

/** Tells apart the machines and containers in which one process id means different processes. */
async function placeId(): Promise<string> {
  const namespace = await readlink('/proc/self/ns/pid').catch(() => '');
  return createHash('sha256')
    .update(hostname() + namespace)
    .digest('hex')
    .slice(0, 12);
}

/** On Linux, when a running process started. That tells it from a later one with the same id. */
async function startOf(pid: number): Promise<string> {
  const status = await readFile(`/proc/${pid}/stat`, 'utf8').catch(() => '');
  const fields = status.slice(status.lastIndexOf(')') + 2).split(' ');
  return fields[19] ? (fields[0] === 'Z' ? 'ended' : fields[19]) : UNKNOWN_START;
}

/**
 * Identifies a directory under any path and after a move, but not a copy. It is valid within one machine or container.
 */
async function directoryId(directory: string): Promise<string> {
  const { dev, ino } = await stat(directory, { bigint: true });
  return [dev, ino].map((number) => BigInt.asUintN(64, number)).join('-');
}

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

async function isHeld(path: string, [, place, pid, start, home]: RegExpExecArray): Promise<boolean> {
  if (place === (await placeId())) {
    if (home && home !== (await directoryId(dirname(path)))) return false;
    if (!exists(Number(pid))) return false;
    const running = await startOf(Number(pid));
    if (running !== UNKNOWN_START) return running === start;
  }
  const touched = await stat(path).catch(() => null);
  return touched !== null && Date.now() - touched.mtimeMs < SILENCE_LIMIT;
}

async function hasRival(directory: string, own: string): Promise<boolean> {
  for (const name of await readdir(directory)) {
    const [path, parts] = [join(directory, name), LOCK_NAME.exec(name)];
    if (!parts || path === own) continue;
    if (await isHeld(path, parts)) return true;
    await rm(path, { force: true });
  }
  return false;
}

/** Resolves to the function that unlocks, or to null if another writer has the directory. */
export async function lockDirectory(directory: string): Promise<(() => Promise<void>) | null> {
  const unique = `${await directoryId(directory)}_${randomUUID()}`;
  const own = join(directory, ['lock', await placeId(), process.pid, await startOf(process.pid), unique].join('.'));
  await writeFile(own, '', { flag: 'wx' });
  // A lock that cannot be touched or removed goes stale by itself.
  const heartbeat = setInterval(() => utimes(own, new Date(), new Date()).catch(() => {}), HEARTBEAT).unref();
  const unlock = (): Promise<void> => {
    clearInterval(heartbeat);
    return rm(own).catch(() => {});
  };
  let isOurs = false;
  try {
    isOurs = !(await hasRival(directory, own));
  } finally {
    if (!isOurs) await unlock();
  }
  return isOurs ? unlock : null;
}
