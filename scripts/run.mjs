// Runs a TypeScript file under Node: `node scripts/run.mjs FILE [ARGUMENT...]`.
// It is bundled first, as the package is, so that benchmarks time the code that ships.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';

const root = fileURLToPath(new URL('../', import.meta.url));
const [file, ...args] = process.argv.slice(2);
const cache = join(root, 'node_modules/.cache/karst');
mkdirSync(cache, { recursive: true });
const outDir = mkdtempSync(join(cache, 'run-'));
try {
  await build({
    configFile: join(root, 'vite.config.ts'),
    root,
    logLevel: 'error',
    build: {
      ssr: resolve(file),
      outDir,
      rolldownOptions: { output: { entryFileNames: 'main.mjs', topLevelVar: false } },
    },
  });
  process.exitCode = spawnSync(process.execPath, [join(outDir, 'main.mjs'), ...args], { stdio: 'inherit' }).status ?? 1;
} finally {
  rmSync(outDir, { recursive: true });
}
