import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { programOf } from '../support/programs.js';

async function mine(directory) {
  const command = [await programOf('demo/examples/headless/main.ts'), directory];
  const { stdout } = await promisify(execFile)(process.execPath, command);
  const read = (pattern) => pattern.exec(stdout)[1];
  const stock = [...stdout.matchAll(/^ {2}\w+: (\d+) m³/gm)].reduce((sum, [, volume]) => sum + Number(volume), 0);
  return {
    opened: { state: read(/Opened .* at (revision .*)/), floor: Number(read(/starts at y = (.*)/)) },
    closed: { state: read(/Closing at (revision .*)/), floor: Number(read(/ends at y = (.*)/)) },
    blast: [read(/took (\d+)/), read(/put (\d+)/)].map(Number),
    stock,
  };
}

test('the headless example finds its shaft and its stock again, without the blast that it undid', async () => {
  const directory = mkdtempSync(join(tmpdir(), 'karst-example-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const first = await mine(directory);
  const second = await mine(directory);

  expect(first.opened.state).toContain('revision 0,');
  expect(second.opened).toEqual(first.closed);
  expect(first.opened.floor - second.closed.floor).toBeCloseTo(60, 0);
  expect(second.blast[0]).toBeGreaterThan(6000);
  expect(second.blast[1]).toBe(second.blast[0]);
  // A ball of radius 3, less the lens that it shares with the ball one radius above; the first is half in the air.
  const [ball, lens] = [36 * Math.PI, (5 / 12) * 27 * Math.PI];
  expect(second.stock / (ball / 2 + 19 * (ball - lens))).toBeCloseTo(1, 1);
});
