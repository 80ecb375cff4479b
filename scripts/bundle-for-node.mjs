// Bundles a TypeScript program for Node with the package's own settings, so that it runs the code that ships.
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';

export const root = fileURLToPath(new URL('../', import.meta.url));

/** Writes `main.mjs` into `outDir`, from where Node must be able to find the checkout's node_modules. */
export const bundleForNode = (file, outDir) =>
  build({
    configFile: join(root, 'vite.config.ts'),
    root,
    logLevel: 'error',
    build: {
      ssr: resolve(file),
      outDir,
      rolldownOptions: { output: { entryFileNames: 'main.mjs', topLevelVar: false } },
    },
  });
