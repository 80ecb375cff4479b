// Vitest's global setup: one folder outside the checkout, which the test files of a run share.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export default function setup(project) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'karst-tests-')));
  project.provide('runFolder', folder);
  return () => rmSync(folder, { recursive: true });
}
