// Runs a page in the stock Firefox. Playwright can drive only its own build, so the page posts its result instead.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { runFolder } from '../support/once-per-run.js';
import { findProgram } from './launch.js';

/** In milliseconds. */
export const TIME_LIMIT = 240_000;

const findFirefox = () => process.env.KARST_FIREFOX || findProgram(['firefox-esr', 'firefox', 'firefox.exe']);

const PREFERENCES = {
  // Firefox distrusts a software renderer.
  'webgl.force-enabled': true,
  // These keep the browser off the network. It can still reach the test's own server, which has a loopback address.
  'network.dns.disabled': true,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'browser.shell.checkDefaultBrowser': false,
  'browser.aboutwelcome.enabled': false,
  'browser.startup.homepage_override.mstone': 'ignore',
};

/** On Linux, a headless Firefox has no WebGL. So it gets a virtual screen, on which Mesa draws in software. */
const NEEDS_SCREEN = process.platform === 'linux';

export const hasFirefox = () => Boolean(findFirefox() && (!NEEDS_SCREEN || findProgram(['Xvfb'])));

/** `failure` rejects, with the program's messages, when it ends. `stop` ends it, and waits for that. */
function start(program, args, env = {}) {
  const child = spawn(program, args, { env: { ...process.env, ...env }, timeout: TIME_LIMIT });
  const ended = Promise.all([text(child.stderr), once(child, 'exit')]);
  const failure = ended.then(([log]) => Promise.reject(new Error(`${program} ended too soon.\n${log}`)));
  failure.catch(() => {});
  return { output: child.stdout.resume(), failure, stop: () => child.kill() && once(child, 'exit') };
}

/** Opens `url` in a new profile, and returns what the promise `result` gives. Firefox has ended by then. */
export async function runInFirefox(url, result) {
  const profile = mkdtempSync(join(runFolder, 'firefox-'));
  const lines = Object.entries(PREFERENCES).map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});`);
  writeFileSync(join(profile, 'user.js'), lines.join('\n'));
  // Xvfb picks a free display, and prints its number.
  const screen = NEEDS_SCREEN ? start('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp']) : undefined;
  let firefox: ReturnType<typeof start> | undefined;
  try {
    const display = screen && (await Promise.race([once(screen.output, 'data'), screen.failure]));
    const env = screen ? { DISPLAY: `:${String(display).trim()}`, MOZ_ENABLE_WAYLAND: '0' } : { MOZ_HEADLESS: '1' };
    firefox = start(findFirefox(), ['--no-remote', '--profile', profile, url], env);
    return await Promise.race([result, firefox.failure]);
  } finally {
    await firefox?.stop();
    await screen?.stop();
  }
}
