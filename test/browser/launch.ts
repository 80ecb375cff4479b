// Finds and starts Chromium, for the tests and the benchmarks.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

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
export function findProgram(names: string[]) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
}

export const findChromium = () => process.env.KARST_CHROMIUM || findProgram(NAMES);

export const launch = (flags = SOFTWARE_GPU) =>
  chromium.launch({
    executablePath: findChromium(),
    args: [...QUIET, `--disable-features=${UNUSED_FEATURES}`, ...flags],
  });
