// Finds Chromium, and opens pages whose frames a test steps.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

/** Not from import.meta.url, as screenshot.ts runs from a bundle elsewhere. */
export const repository = process.cwd();

/** Not the headless shell: under pointer lock it makes up mouse moves without end, and keeps two cores busy. */
const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome.exe'];
const QUIET = ['--disable-quic', '--disable-background-networking', '--disable-component-update', '--disable-sync'];
/**
 * The address bar's pop-ups are pages, which cost more to load than a test's own, in every window. A second list
 * replaces Playwright's, so the rest repeat those of its entries that keep the browser steady and off the network.
 */
const UNUSED_FEATURES = [
  ...['WebUIOmniboxPopup', 'WebUIOmniboxAimPopup', 'WebUIOmniboxFullPopup'],
  ...['AvoidUnnecessaryBeforeUnloadCheckSync', 'AvoidCorsURLLoaderRestartOnRedirect', 'DestroyProfileOnBrowserClose'],
  ...['PaintHolding', 'SuppressFullscreenFromUnfocusedView', 'ThirdPartyStoragePartitioning'],
  ...['HttpsUpgrades', 'HttpsFirstBalancedModeAutoEnable'],
  ...[
    'AimEnabled',
    'LensOverlay',
    'MediaRouter',
    'NetworkTimeServiceQuerying',
    'OptimizationHints',
    'PreconnectToSearch',
  ],
];
/** With fewer of these, WebGPU reports success and draws nothing. */
export const SOFTWARE_GPU = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-webgpu-adapter=swiftshader',
  '--use-angle=swiftshader',
  '--enable-unsafe-swiftshader',
];

/** The page itself is then drawn without the software GPU, which is several times as fast. */
export const WEBGL_ONLY = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-gpu-compositing'];

/** The first of these programs that is on the PATH. */
export function findProgram(names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
}

export const findChromium = () => process.env.KARST_CHROMIUM || findProgram(NAMES);

export const launch = (flags = SOFTWARE_GPU) =>
  chromium.launch({
    executablePath: findChromium(),
    args: [...QUIET, `--disable-features=${UNUSED_FEATURES}`, ...flags],
  });

/** Runs in the page: no frame happens until `stepFrames`, and game time is what the steps add up to. */
function takeOverFrames() {
  const callbacks = new Map();
  let lastId = 0;
  let time = 0;
  window.requestAnimationFrame = (callback) => {
    callbacks.set(++lastId, callback);
    return lastId;
  };
  window.cancelAnimationFrame = (id) => callbacks.delete(id);
  window.stepFrames = (count, milliseconds = 100) => {
    for (let frame = 0; frame < count; frame++) {
      time += milliseconds;
      const due = [...callbacks.values()];
      callbacks.clear();
      for (const callback of due) callback(time);
    }
  };
}

/** The second is Chromium's own note when a page asks whether there is WebGPU, and there is none. */
const DRIVER_ADVICE = /GL Driver Message \(OpenGL, Performance|^No available adapters\.$/;

/**
 * `problems` collects the page's errors and warnings, which is where three.js reports a shader that fails. A page of a
 * browser has storage of its own. Give a context instead for pages that share it, and its viewport, as tabs do.
 */
export async function openPage(browser, url, viewport = { width: 240, height: 160 }) {
  const page = await browser.newPage({ viewport });
  page.setDefaultTimeout(110_000);
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => {
    const serious = message.type() === 'error' || (message.type() === 'warning' && !DRIVER_ADVICE.test(message.text()));
    if (serious) problems.push(message.text());
  });
  await page.addInitScript(takeOverFrames);
  await page.goto(url);
  // Source that does not compile would leave each wait to time out.
  if (problems.some((problem) => problem.startsWith('Failed to load')))
    throw new Error(`${url}: ${problems.join('\n')}`);
  return { page, problems };
}

/** Playwright would poll on animation frames, which are stopped. */
export const waitFor = (page, condition, argument = undefined) =>
  page.waitForFunction(condition, argument, { polling: 25 });
