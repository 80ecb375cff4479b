import { beforeAll, expect } from 'vitest';
import { openPage, waitFor } from './chromium.js';

/**
 * Returns a function that runs a scene of page/main.ts, which must log no error or warning. Each scene has its own world
 * and renderer, but they share a page, as loading one takes longer than most scenes do.
 */
export function useScenes(site) {
  let opened: Awaited<ReturnType<typeof openPage>>;
  beforeAll(async () => {
    opened = await openPage(site.browser, site.url);
    await waitFor(opened.page, () => window.scenes);
  });
  return async (name, options) => {
    const result = await opened.page.evaluate(([scene, argument]) => scenes[scene](argument), [name, options]);
    expect(opened.problems.splice(0)).toEqual([]);
    return result;
  };
}
