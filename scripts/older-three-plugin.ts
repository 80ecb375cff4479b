// Lets the built library load beside any supported three.js, so that a part that needs a newer one can say so when called.
import { existsSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Plugin } from 'vite';

const OLDEST = fileURLToPath(new URL('../node_modules/three-oldest/', import.meta.url));
const NAMED_IMPORT = /^import \{([^}]*)\} from ["'](three(?:\/[^"']+)?)["'];/gm;
const ADDONS = 'three/addons/';

/** The names that the oldest three.js exports under a specifier, or null if it has no such file. */
function oldestExports(specifier: string): Set<string> | null {
  const { exports } = JSON.parse(readFileSync(`${OLDEST}package.json`, 'utf8'));
  const entry = specifier.startsWith(ADDONS)
    ? specifier.replace(ADDONS, 'examples/jsm/')
    : exports[specifier.replace('three', '.')];
  const path = OLDEST + (entry.import ?? entry);
  if (!existsSync(path)) return null;
  const statements = readFileSync(path, 'utf8').matchAll(/^export (?:\{([^}]*)\}|(?:const|class|function) (\w+))/gm);
  return new Set([...statements].flatMap(([, list, name]) => name ?? list.match(/[\w$]+(?=\s*(,|$))/g) ?? []));
}

/** A bundler stops at an `import` of a missing file, but passes over a `require` in a `try`. */
const optionalModule = (specifier: string, names: Iterable<string>): string =>
  [
    '// Older versions of three.js lack this file.',
    'try {',
    `  const addon = require('${specifier}');`,
    ...[...names].map((name) => `  exports.${name} = addon.${name};`),
    '} catch {}\n',
  ].join('\n');

/**
 * Importing a name that a module lacks is a link error, whether or not it is used. So each name that the oldest three.js
 * lacks is read from the module's namespace instead, and is undefined there. The other imports stay as they are.
 */
export function olderThreePlugin(): Plugin {
  const known = new Map<string, Set<string> | null>();
  /** The names that are taken from each addon that may be missing. */
  const optional = new Map<string, Set<string>>();
  const fileOf = (addon: string): string => `./optional-${basename(addon, '.js')}.cjs`;

  return {
    name: 'karst-older-three',
    enforce: 'post',
    renderChunk(code) {
      let count = 0;
      return code.replace(NAMED_IMPORT, (statement, list: string, specifier: string) => {
        if (!known.has(specifier)) known.set(specifier, oldestExports(specifier));
        const exported = known.get(specifier);
        const bindings = list.split(',').map((binding) => binding.trim().split(' as '));
        const missing = bindings.filter(([name]) => !exported?.has(name));
        if (missing.length === 0) return statement;
        if (!exported) {
          optional.set(specifier, new Set([...(optional.get(specifier) ?? []), ...missing.map(([name]) => name)]));
        }
        const kept = bindings.filter((binding) => !missing.includes(binding));
        const namespace = `__three${count++}`;
        return [
          kept.length > 0
            ? `import { ${kept.map((parts) => parts.join(' as ')).join(', ')} } from "${specifier}";`
            : '',
          `import * as ${namespace} from "${exported ? specifier : fileOf(specifier)}";`,
          `const { ${missing.map((parts) => parts.join(': ')).join(', ')} } = ${namespace};`,
        ].join('\n');
      });
    },
    generateBundle() {
      for (const [addon, names] of optional) {
        this.emitFile({ type: 'asset', fileName: basename(fileOf(addon)), source: optionalModule(addon, names) });
      }
    },
  };
}
