// Installs the dependencies if any is missing, or is not the version in the lock file.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const root = new URL('../', import.meta.url);
const readJson = (path) => JSON.parse(readFileSync(new URL(path, root), 'utf8'));

function isInstalled([path, { version, optional }]) {
  if (path === '' || optional) return true;
  const manifest = `${path}/package.json`;
  return existsSync(new URL(manifest, root)) && readJson(manifest).version === version;
}

if (!Object.entries(readJson('package-lock.json').packages).every(isInstalled)) {
  // The two flags undo settings that `npm pack --dry-run` and NODE_ENV=production would pass down.
  execSync('npm ci --include=dev --no-dry-run', { cwd: root, stdio: ['ignore', 2, 2] });
}
