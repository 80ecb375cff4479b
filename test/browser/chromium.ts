// Opens pages whose frames a test steps.

/** Not from import.meta.url, as screenshot.ts runs from a bundle elsewhere. */
export const repository = process.cwd();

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
