import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { createGame, root, run, scratch } from './installed.js';
import { expectMainJob } from './outcome.js';

/** npm installs the development tools in a clone, and builds there with nothing cached. */
const TIMEOUT = 300_000;

test('a game installs karst from a git URL', { timeout: TIMEOUT }, async () => {
  const [repository, game] = [join(scratch, 'karst.git'), join(scratch, 'git-game')];
  const settings = ['user.name=test', 'user.email=test@example.invalid', 'commit.gpgsign=false'];
  const git = (...args) =>
    run(
      'git',
      [...settings.flatMap((line) => ['-c', line]), '--git-dir', repository, '--work-tree', root, ...args],
      root,
    );
  await run('git', ['init', '--bare', repository], scratch);
  await git('add', '--all');
  await git('commit', '--no-verify', '--message', 'The working tree');

  await createGame(game, `git+${pathToFileURL(repository)}`, TIMEOUT);
  expect(existsSync(join(game, 'node_modules/karst/dist/types/src/index.d.ts'))).toBe(true);
  await expectMainJob(JSON.parse(await run(process.execPath, ['node.js'], game)), game);
});

test('an install in the checkout itself builds nothing', async () => {
  // With no sources and no tools here, a build would fail.
  const checkout = join(scratch, 'checkout');
  for (const file of ['package.json', 'scripts/prepare.mjs']) cpSync(join(root, file), join(checkout, file));
  expect(await run('npm', ['run', '--silent', 'prepare'], checkout)).toBe('');
});
