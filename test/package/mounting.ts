// Mounting, unmounting and mounting again at once works, and leaves nothing behind.
import { expect, test } from 'vitest';
import { openGame } from './pages.js';

/** The one URL is that of the worker's script, which all worlds share. */
const NOTHING = { workers: 0, threads: 0, urls: 1, databases: 0, timers: 0, locks: 0, views: 0, uncollected: 0 };

/** As the browser's debugger sees them, on the targets that outlive a world. */
async function listenersOf(page) {
  const debug = await page.context().newCDPSession(page);
  const types = [];
  for (const expression of ['window', 'document', 'lasting.signal']) {
    const { objectId } = (await debug.send('Runtime.evaluate', { expression })).result;
    const { listeners } = await debug.send('DOMDebugger.getEventListeners', { objectId });
    types.push(...listeners.map(({ type }) => `${expression} ${type}`));
  }
  await debug.detach();
  return types;
}

async function expectNoLeaks(site, use) {
  const { page, problems } = await openGame(site, 'mounting.html');
  const listeners = await listenersOf(page);
  expect(listeners).toContain('lasting.signal abort');
  await use(page);
  const holdings = async () => {
    await page.requestGC();
    return { ...(await page.evaluate(() => window.game.holdings())), threads: page.workers().length };
  };
  await expect.poll(holdings, { timeout: 20_000 }).toEqual(NOTHING);
  expect(await listenersOf(page)).toEqual(listeners);
  expect(problems).toEqual([]);
  await page.close();
}

export function testMounting(site) {
  const mounted = { views: 1, isShown: true };

  test("the manual's hook in React's strict mode keeps every edit, and leaks nothing", () =>
    expectNoLeaks(site, async (page) => {
      for (const revision of [0, 1, 2]) {
        expect(await page.evaluate(() => window.game.mountInReact())).toEqual({ ...mounted, revision, effects: 2 });
      }
    }));

  test('an abort while the store opens, or while workers start, leaks nothing', () =>
    expectNoLeaks(site, async (page) => {
      for (const [revision, kind] of ['databases', 'workers', 'databases', 'workers'].entries()) {
        const outcome = await page.evaluate((kind) => window.game.abortAndMount(kind), kind);
        expect(outcome).toEqual({ ...mounted, revision, first: 'aborted' });
      }
    }));
}
