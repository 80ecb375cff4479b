// Builds dist for a game that installs karst from a git URL or a folder.
// npm also runs this after each install in the checkout itself, which needs no dist.
import { execSync } from 'node:child_process';
import { realpathSync } from 'node:fs';

const root = realpathSync(new URL('../', import.meta.url));
const project = process.env.npm_config_local_prefix;

if (!project || realpathSync(project) !== root) execSync('npm run prepack', { cwd: root, stdio: ['ignore', 2, 2] });
