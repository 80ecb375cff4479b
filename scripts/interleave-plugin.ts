// Most of the core's worker script is code that the calling thread has too. This puts each module's part of the script
// right after that module, where gzip sees the two as nearly the same, and stores the second in far fewer bytes.
import { SourceMap } from 'node:module';
import { dirname } from 'node:path';
import { normalizePath, type Plugin } from 'vite';
import { bundleScript } from './bundle-script.js';

/** The script is cut only at multiples of this many characters. Any cut is right, since the pieces are joined again. */
const STRIDE = 16;

interface Piece {
  /** The module that holds the piece. */
  readonly host: string;
  text: string;
}

async function piecesOf(entry: string): Promise<Piece[]> {
  const { code, map } = await bundleScript(entry, true);
  const sources = new SourceMap(JSON.parse(`${map}`));
  const pieces: Piece[] = [];
  for (const [row, line] of code.split(/(?<=\n)/).entries()) {
    for (let column = 0; column < line.length; column += STRIDE) {
      const { originalSource = entry } = sources.findEntry(row, column) as { originalSource?: string };
      const file = normalizePath(originalSource);
      const host = file.startsWith(dirname(entry)) ? file : entry;
      if (pieces.at(-1)?.host !== host) pieces.push({ host, text: '' });
      pieces[pieces.length - 1].text += line.slice(column, column + STRIDE);
    }
  }
  return pieces;
}

/** Takes over `entry?inline-worker` from the plugin that inlines workers, so it must come before that. */
export function interleavePlugin(path: string): Plugin {
  const entry = normalizePath(path);
  let pieces: Piece[] = [];
  return {
    name: 'karst-interleave',
    enforce: 'pre',
    async buildStart() {
      pieces = await piecesOf(entry);
    },
    load(id) {
      if (id !== `${entry}?inline-worker`) return null;
      const imports = pieces.map(({ host }, i) =>
        host === entry ? '' : `import { workerPiece${i} } from ${JSON.stringify(host)};\n`,
      );
      const parts = pieces.map(({ host, text }, i) => (host === entry ? JSON.stringify(text) : `workerPiece${i}`));
      return `${imports.join('')}export default /* @__PURE__ */ [${parts}].flat().join('');`;
    },
    transform(code, id) {
      // Each piece is in an array, since a minifier would move a plain string to where it is used.
      const own = pieces.flatMap(({ host, text }, i) =>
        host === id && id !== entry ? `export const workerPiece${i} = ${JSON.stringify([text])};` : [],
      );
      return own.length > 0 ? { code: [code, ...own].join('\n'), map: null } : null;
    },
  };
}
