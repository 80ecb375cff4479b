// WebGPU for tests: Dawn, on Chromium's SwiftShader if there is one, so that every machine runs the same driver.
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findChromium } from '../browser/launch.js';

function findSwiftShader() {
  const chromium = findChromium();
  if (!chromium || !existsSync(chromium)) return undefined;
  const folder = dirname(realpathSync(chromium));
  // Linux distributions put a launcher in bin/, and the browser itself in lib/.
  const folders = [folder, ...['lib/chromium', 'lib64/chromium-browser'].map((name) => join(folder, '..', name))];
  return folders.map((each) => join(each, 'vk_swiftshader_icd.json')).find((path) => existsSync(path));
}

const RTLD_LAZY = 1;
const RTLD_NODELETE = 0x1000;

/** Dawn asks for the Vulkan loader by name. A system may have only Chromium's, which answers once it is in memory. */
function preloadLoader(folder) {
  try {
    process.dlopen({ exports: {} }, join(folder, 'libvulkan.so.1'), RTLD_LAZY | RTLD_NODELETE);
  } catch {
    // Node objects that it is no addon, but the library stays.
  }
}

/** Dawn polls in a loop of immediates, which would take a core from the emulator that it is waiting for. */
function slowPolling() {
  const immediately = setImmediate;
  const isDawn = (callback) => callback.name === '' && String(callback).includes('[native code]');
  const patient = (callback, ...rest) => (isDawn(callback) ? setTimeout(callback, 1) : immediately(callback, ...rest));
  globalThis.setImmediate = Object.assign(patient, immediately);
}

async function startDawn() {
  const swiftShader = findSwiftShader();
  if (swiftShader) {
    process.env.VK_DRIVER_FILES ??= swiftShader;
    preloadLoader(dirname(swiftShader));
    slowPolling();
  }
  const dawn = await import('webgpu').catch(() => null);
  const started = dawn?.create([]);
  return (await started?.requestAdapter()) ? started : null;
}

/** Null without an adapter. Dawn crashes if this is collected while a device lives, so it is kept here. */
export const gpu = await startDawn();

if (!gpu) {
  const message = 'Dawn finds no WebGPU adapter. Install Chromium, or set VK_DRIVER_FILES to a Vulkan driver.';
  if (process.env.CI === 'true') throw new Error(message);
  console.warn(`Skipping the GPU tests: ${message}`);
}

/** With WebGPU's default limits. Destroy it, or Node may not exit. */
export const newDevice = async () => (await gpu.requestAdapter()).requestDevice();

/** With the lower limits of the compatibility level, which three.js asks for. */
export async function newCompatibilityDevice(requiredLimits = {}) {
  const device = await (await gpu.requestAdapter({ featureLevel: 'compatibility' })).requestDevice({ requiredLimits });
  if (device.limits.maxComputeInvocationsPerWorkgroup !== 128) throw new Error('Dawn gave a device of the core level.');
  return device;
}

export const isEmulated = !gpu || /swiftshader/i.test((await gpu.requestAdapter()).info.architecture);
