// Builds and installs that several test files need, done once although the files run in different processes.
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { inject, vi } from 'vitest';

/** Outside the checkout, and deleted after the run. */
export const runFolder = inject('runFolder');

/** The first test file to ask for `name` does the work in a new folder. All get that folder, or the same failure. */
export async function oncePerRun(name, work) {
  const folder = join(runFolder, name.replaceAll(/\W+/g, '-'));
  const outcome = `${folder}.outcome`;
  const isFirst = await mkdir(folder).then(
    () => true,
    () => false,
  );
  if (isFirst) {
    writeFileSync(`${outcome}.draft`, await work(folder).then(() => '', String));
    renameSync(`${outcome}.draft`, outcome);
  }
  await vi.waitUntil(() => existsSync(outcome), { interval: 100, timeout: 600_000 });
  const failure = readFileSync(outcome, 'utf8');
  if (failure) throw new Error(failure);
  return folder;
}
