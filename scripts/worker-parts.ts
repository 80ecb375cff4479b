// Most of a world's worker ships twice: in its script, and as code for the calling thread. gzip looks back only 32 kB,
// so the script is cut into parts, each is put in the module that it repeats, and they are joined again on loading.
import { SourceMap, type SourceMapPayload } from 'node:module';
import type { OutputChunk } from 'rolldown';
import { normalizePath, type Plugin } from 'vite';
import { bundleScript, modulesOf } from './bundle-script.js';

interface Part {
  /** The module that holds the text, or undefined for the script's own. */
  readonly host: string | undefined;
  text: string;
}

/** A package is not ours to add to, so its part goes to the module that follows it. */
function hostOf(source: string, hosts: readonly string[]): string | undefined {
  const at = hosts.indexOf(source);
  return at < 0 ? undefined : hosts.slice(at).find((id) => !id.includes('node_modules'));
}

/** `hosts` are the modules of the calling thread, in order. A cut in the wrong place costs bytes, and nothing else. */
function cutScript({ code, map, moduleIds }: OutputChunk, hosts: readonly string[]): Part[] {
  const origins = new SourceMap(map as unknown as SourceMapPayload);
  const parts: Part[] = [];
  let reached = 0;
  for (const [line, text] of code.split(/(?<=\n)/).entries()) {
    for (let column = 0; column < text.length; column++) {
      const origin = origins.findEntry(line, column);
      // Only forwards, since an inlined constant maps back to the module that declares it.
      if ('originalSource' in origin) reached = Math.max(reached, moduleIds.indexOf(origin.originalSource));
      const host = hostOf(normalizePath(moduleIds[reached]), hosts);
      if (parts.length === 0 || parts[parts.length - 1].host !== host) parts.push({ host, text: '' });
      parts[parts.length - 1].text += text[column];
    }
  }
  return parts;
}

const nameOf = (index: number): string => `workerPart${index}`;

/** What to append to a module. Each is in an array, since a minifier would join bare strings into one again. */
const partsHeldBy = (id: string, parts: readonly Part[]): string =>
  parts
    .map(({ host, text }, i) => (host === id ? `\nexport const ${nameOf(i)} = [${JSON.stringify(text)}];` : ''))
    .join('');

/** The module whose default export is the whole script. */
function joiningModule(parts: readonly Part[]): string {
  const imports = parts.map(({ host }, i) => (host ? `import { ${nameOf(i)} } from ${JSON.stringify(host)};\n` : ''));
  const terms = parts.map(({ host, text }, i) => (host ? nameOf(i) : JSON.stringify(text)));
  return `${imports.join('')}export default /* @__PURE__ */ [${terms.join(', ')}].join('');`;
}

/** Replaces the string that `worker?inline-worker` gives with the same string, in parts among the modules of `entry`. */
export function workerPartsPlugin(worker: string, entry: string): Plugin {
  let parts: Part[] = [];
  return {
    name: 'karst-worker-parts',
    async buildStart() {
      const [script, hosts] = await Promise.all([bundleScript(worker), modulesOf(entry)]);
      parts = cutScript(script, hosts.map(normalizePath));
    },
    transform(code, id) {
      if (id === `${normalizePath(worker)}?inline-worker`) return joiningModule(parts);
      return parts.some(({ host }) => host === id) ? code + partsHeldBy(id, parts) : null;
    },
  };
}
