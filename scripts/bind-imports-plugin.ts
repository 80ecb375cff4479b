import type { Plugin } from 'vite';

const NAMED_IMPORT = /^import \{([^}]*)\} from ("[^"]+"|'[^']+');/gm;

/**
 * Vitest reads an imported name through a getter at each use, which makes hot loops several times slower. This reads each
 * name once. That is the same as an import where nothing is exported with `let`, and imports run one way.
 */
export function bindImportsPlugin(folders: readonly string[]): Plugin {
  return {
    name: 'karst-bind-imports',
    enforce: 'post',
    transform(code, id, options) {
      if (!options?.ssr || id.includes('?') || !folders.some((folder) => id.startsWith(folder))) return null;
      let count = 0;
      // No line moves, so the source map still holds.
      const bound = code.replace(NAMED_IMPORT, (_, names: string, source: string) => {
        const module = `__module${count++}`;
        return `import * as ${module} from ${source}; const {${names.replaceAll(' as ', ': ')}} = ${module};`;
      });
      return { code: bound, map: null };
    },
  };
}
