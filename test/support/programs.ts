// TypeScript programs that a test starts in a process of their own.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { oncePerRun } from './once-per-run.js';

/** The path of a script for Node, as scripts/run.mjs would make of `file`. It is bundled once for the whole run. */
export async function programOf(file) {
  const folder = await oncePerRun(file, async (folder) => {
    const { bundleForNode, root } = await import('../../scripts/bundle-for-node.mjs');
    await bundleForNode(file, folder);
    symlinkSync(join(root, 'node_modules'), join(folder, 'node_modules'), 'junction');
  });
  return join(folder, 'main.mjs');
}
