// Runs a TypeScript file under Node: `node scripts/run.mjs FILE [ARGUMENT...]`.
// It is bundled first, as the package is, so that benchmarks time the code that ships.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { bundleForNode, root } from './bundle-for-node.mjs';

const [file, ...args] = process.argv.slice(2);
const cache = join(root, 'node_modules/.cache/karst');
mkdirSync(cache, { recursive: true });
const outDir = mkdtempSync(join(cache, 'run-'));
try {
  await bundleForNode(file, outDir);
  process.exitCode = spawnSync(process.execPath, [join(outDir, 'main.mjs'), ...args], { stdio: 'inherit' }).status ?? 1;
} finally {
  rmSync(outDir, { recursive: true });
}
