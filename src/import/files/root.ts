// The root is the folder that a model's companions must stay inside: its own, or one above it that the caller names.
import { invalid } from '../../base/check.js';
import { KarstError } from '../../base/error.js';

export const OUTSIDE_ROOT =
  "it lies outside the model's folder, or outside `root` if that is given. " +
  'If the model is trusted, name a wider folder as `root` (--root on the command line)';

/** How many folders the root is above the model's. `model` is its path or URL, if it has one. */
export function levelsToRoot(model: string | URL | undefined, root: string | URL | undefined): number {
  if (root === undefined) return 0;
  if (typeof root !== 'string' && !(root instanceof URL)) throw invalid('options.root', 'a path or URL', root);
  const way = wayToRoot(model, String(root));
  if (way === '/') return Infinity;
  const parts = way?.split(/[/\\]/).filter((part) => part !== '' && part !== '.');
  if (parts?.every((part) => part === '..')) return parts.length;
  const forms = model ? "an absolute path or URL, or a path from the model's folder such as '..'" : "'..' or '/', say";
  throw new KarstError('invalid-argument', `The root "${root}" does not hold the model's folder. Give ${forms}.`);
}

/** The path from the model's folder to `root`, or null where there is none. */
function wayToRoot(model: string | URL | undefined, root: string): string | null {
  if (model === undefined) return root;
  try {
    if (typeof model === 'string') {
      const { dirname, relative, resolve } = process.getBuiltinModule('node:path');
      const path = /^file:/i.test(root) ? process.getBuiltinModule('node:url').fileURLToPath(root) : root;
      return relative(dirname(model), resolve(dirname(model), path));
    }
    const folder = new URL('.', model).href;
    const top = new URL(root, folder).href.replace(/\/?$/, '/');
    return folder.startsWith(top) ? folder.slice(top.length).replace(/[^/]*\//g, '../') : null;
  } catch {
    return null;
  }
}

/**
 * Whether `path` might climb more than `levels` folders. A server or the caller's `resolve` may decode escapes, and may
 * take a backslash for a separator or for a letter, so every ".." counts wherever it stands.
 */
export function mayClimbPast(path: string, levels: number): boolean {
  const parts = unescapeSeparators(path).split(/[/\\]/);
  return parts.filter((part) => part.trim() === '..').length > levels;
}

/** Decodes dots and slashes, also those that were escaped more than once. */
export const unescapeSeparators = (path: string): string =>
  path.replace(/%(?:25)*(2e|2f|5c)/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
