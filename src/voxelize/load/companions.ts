// Finds the files that a model refers to. The model chooses these paths, so they are not trusted.
import { messageOf } from '../../core/error.js';
import { throwIfAborted, unlessAborted } from '../../core/signal.js';
import { MAX_FILE_BYTES } from '../limits.js';
import type { LoadOptions, Source } from '../types.js';
import { locate, nodeFiles, readBytes } from './source.js';

type Reader = (path: string) => Promise<Uint8Array>;

const MAX_COMPANIONS = 4096;
const MAX_COMPANION_BYTES = 2 * MAX_FILE_BYTES;
const MAX_PATH_LENGTH = 1024;
/** A root, a home folder, a drive letter or a URL's scheme. */
const ABSOLUTE = /^(\/|~\/|[a-z][a-z\d+.-]*:)/i;
/** Only these may lie outside the model's folder, or a model could pass off any file as its vertices. */
const SHARED_KINDS = /\.(mtl|bin|png|jpe?g|tga|bmp)$/i;

/** Returns the function that reads the companions of `source`, each of them once. */
export function companionReader(source: Source, { resolve, signal }: LoadOptions): Reader {
  const readOne = resolve ? resolvedReader(resolve) : neighbourReader(source, signal);
  const known = new Map<string, Promise<Uint8Array>>();
  let bytesRead = 0;

  async function search(path: string): Promise<Uint8Array> {
    if (!readOne) throw new Error('a model that is given as bytes needs options.resolve to find it');
    const reasons: unknown[] = [];
    for (const candidate of candidatesFor(path)) {
      if (bytesRead > MAX_COMPANION_BYTES) break;
      try {
        const bytes = await unlessAborted(readOne(candidate), signal);
        bytesRead += bytes.length;
        if (!isWebPage(bytes)) return bytes;
        reasons.push('a web page came in its place');
      } catch (error) {
        throwIfAborted(signal);
        reasons.push(error);
      }
    }
    if (bytesRead > MAX_COMPANION_BYTES) throw new Error(`companions may total ${MAX_COMPANION_BYTES >> 20} MiB`);
    throw new Error(messageOf(reasons[0] ?? 'that is not the name of a file').replace(/\.$/, ''));
  }

  return async (path) => {
    if (!known.has(path)) {
      if (known.size === MAX_COMPANIONS) throw new Error(`a model may have ${MAX_COMPANIONS} companions`);
      known.set(path, search(path));
    }
    return known.get(path) as Promise<Uint8Array>;
  };
}

/** The relative paths to try, best first. */
function candidatesFor(written: string): Set<string> {
  const path = written.trim().replaceAll('\\', '/');
  const parts: string[] = [];
  for (const part of path.split('/')) {
    if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop();
    else if (part !== '' && part !== '.') parts.push(part);
  }
  const baseName = parts.at(-1);
  if (!baseName || baseName === '..' || path.length > MAX_PATH_LENGTH) return new Set();
  const isUsable = !ABSOLUTE.test(path) && (parts[0] !== '..' || SHARED_KINDS.test(baseName));
  const paths = isUsable ? [parts.join('/'), written, baseName] : [baseName];
  if (parts.length > 1 && parts.at(-2) !== '..') paths.push(parts.slice(-2).join('/'));
  // URL parsers drop leading spaces and all control characters, which could lay bare a host.
  const isRelative = (each: string): boolean => !ABSOLUTE.test(each.trim()) && !/\p{Cc}/u.test(each);
  return new Set([...paths, ...paths.map((each) => each.toLowerCase())].filter(isRelative));
}

/** Servers of single-page apps answer with their page where a file is missing. */
function isWebPage(bytes: Uint8Array): boolean {
  return /^\s*<(!doctype html|html)/i.test(new TextDecoder().decode(bytes.subarray(0, 64)));
}

function resolvedReader(resolve: Reader): Reader {
  return async (path) => {
    const bytes: unknown = await resolve(path);
    if (ArrayBuffer.isView(bytes) || bytes instanceof ArrayBuffer || bytes instanceof Blob) {
      return readBytes(bytes as Source, path, undefined);
    }
    throw new Error('options.resolve gave no bytes');
  };
}

function neighbourReader(source: Source, signal: AbortSignal | undefined): Reader | undefined {
  if (typeof source !== 'string' && !(source instanceof URL)) return undefined;
  const address = locate(source);
  if (typeof address === 'string') return async (path) => readBytes(await findFile(address, path), path, signal);
  if (address.protocol === 'data:' || address.protocol === 'blob:') return undefined;
  // Once escaped, a path can name neither a host nor a query.
  return async (path) => {
    const escaped = path.split(/[/\\]/).map(encodeURIComponent).join('/');
    return readBytes(new URL(`./${escaped}`, address), path, signal);
  };
}

/** Follows `path` from the folder of `model`, taking a name in another case where the exact one is missing. */
async function findFile(model: string, path: string): Promise<string> {
  const files = nodeFiles() as NonNullable<ReturnType<typeof nodeFiles>>;
  const { dirname, join } = process.getBuiltinModule('node:path');
  const fold = (name: string): string => name.normalize().toLowerCase();
  let found = dirname(model);
  for (const part of path.split(/[/\\]/)) {
    const names = files.existsSync(join(found, part)) ? [part] : await files.promises.readdir(found).catch(() => []);
    const name = names.find((each) => fold(each) === fold(part));
    if (name === undefined) throw new Error('there is no such file beside the model');
    found = join(found, name);
  }
  if (!(await files.promises.stat(found)).isFile()) throw new Error('it is not a regular file');
  return found;
}
