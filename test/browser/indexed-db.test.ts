import type { BrowserContext, Page } from 'playwright-core';
import { afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import { openPage, waitFor } from './chromium.js';
import { describeInChromium } from './suite.js';

describeInChromium('indexedDbStore', { bundle: 'test/browser/store-page' }, (site) => {
  let context: BrowserContext;
  let page: Page;
  let problems: string[];

  /** The pages of one context share their storage, as tabs do. */
  async function openTab() {
    const tab = await openPage(context, site.url);
    onTestFinished(() => tab.page.close());
    return tab.page;
  }

  const failure = (code, message) => ({ code, message: expect.stringMatching(message) });

  beforeAll(async () => {
    context = await site.browser.newContext();
    ({ page, problems } = await openPage(context, site.url));
  });
  afterEach(() => expect(problems.splice(0)).toEqual([]));

  test('a world reopens after dispose, with its own seed, its edits and its data', async () => {
    const [before, after] = await page.evaluate(async () => {
      const describe = async (world) => ({
        checksum: await world.checksum(),
        seed: world.seed,
        holes: [0, 500, 1000].map((x) => hasHole(world, x)),
        bag: [...world.getData('bag')],
      });
      const first = await openWorld('disposed', { seed: 5, workers: 1 });
      for (const x of [0, 500]) await dig(first, x);
      await first.flush();
      // Its record must now be deleted.
      await first.undo();
      await dig(first, 1000);
      first.setData('bag', Uint8Array.of(1, 2, 3));
      const stored = await describe(first);
      // Not awaited, as in React's strict mode.
      first.dispose();
      const second = await openWorld('disposed', { seed: 6 });
      return [stored, await describe(second).finally(() => second.dispose())];
    });
    expect(after).toEqual({ checksum: before.checksum, seed: 5, holes: [true, false, true], bag: [1, 2, 3] });
  });

  test('after a reload with no dispose, the flushed edits are there', async () => {
    await page.evaluate(async () => {
      const world = await openWorld('reloaded');
      dig(world, 0);
      dig(world, 500);
      await world.flush();
    });
    await page.reload();
    expect(await page.evaluate(() => holesIn('reloaded', [0, 500, 1000]))).toEqual([0, 500]);
  });

  test('it writes only what changed', async () => {
    const [all, afterOpening, afterDig] = await page.evaluate(async () => {
      const { put } = IDBObjectStore.prototype;
      const written = [];
      IDBObjectStore.prototype.put = function (value, key) {
        if (this.name === 'records') written.push({ key, bytes: value.buffer.byteLength });
        return put.call(this, value, key);
      };
      const first = await openWorld('sparing');
      await Promise.all(Array.from({ length: 20 }, (_, i) => dig(first, 9 + 1024 * i)));
      await first.dispose();
      const second = await openWorld('sparing');
      const rounds = [written.splice(0)];
      await second.flush();
      rounds.push(written.splice(0));
      await dig(second, 11);
      await second.dispose();
      IDBObjectStore.prototype.put = put;
      return [...rounds, written];
    });
    const bytesOf = (records) => records.reduce((sum, { bytes }) => sum + bytes, 0);
    expect(afterOpening).toEqual([]);
    expect(afterDig.map(({ key }) => key)).toContain('state');
    expect(bytesOf(afterDig)).toBeLessThan(bytesOf(all) / 10);
  });

  test('a second writer is refused by name, until the first tab is closed', async () => {
    const first = await openTab();
    await first.evaluate(async () => {
      window.world = await openWorld('shared');
    });
    expect(await page.evaluate(() => failureOf(openWorld('shared')))).toEqual(
      failure('store-locked', /"shared" is in use by another writer/),
    );
    await first.evaluate(() => dig(world, 0).then(() => world.flush()));
    await first.close();
    expect(await page.evaluate(() => holesIn('shared', [0]))).toEqual([0]);
  });

  test('without Web Locks, as on plain http, the later of two writers fails and overwrites nothing', async () => {
    await page.evaluate(() => storeHole('lockless', 0));
    const rival = await openTab();
    await rival.evaluate(async () => {
      delete Navigator.prototype.locks;
      window.world = await openWorld('lockless');
    });
    await page.evaluate(() => storeHole('lockless', 500));
    expect(await rival.evaluate(() => dig(world, 1000).then(() => failureOf(world.flush())))).toEqual(
      failure('store-failed', /"lockless".*another writer/),
    );
    expect(await page.evaluate(() => holesIn('lockless', [0, 500, 1000]))).toEqual([0, 500]);
  });

  test.each([
    ['a flipped bit', /is damaged: its checksum/],
    ['a missing record', /is damaged: a record is missing/],
    ['a record that is text', /is damaged/],
    ['a key that is a number', /is damaged/],
    ['a count that is no number', /is damaged/],
    ['other tables', /is not a karst store/],
  ])('a database with %s is refused, and left as it is', async (name, message) => {
    const { before, refusals, after } = await page.evaluate(async (fault) => {
      const spoil = (act) =>
        inTable(fault, 'records', async (records) => {
          const key = await resultOf(records.getKey(IDBKeyRange.lowerBound('blocks/')));
          act(records, key, await resultOf(records.get(key)));
        });
      if (fault !== 'other tables') await storeHole(fault, 0);
      await {
        'a flipped bit': () => spoil((records, key, bytes) => records.put(bytes.with(24, bytes[24] ^ 1), key)),
        'a missing record': () => spoil((records, key) => records.delete(key)),
        'a record that is text': () => spoil((records, key) => records.put('hello', key)),
        'a key that is a number': () => spoil((records, _, bytes) => records.put(bytes, 7)),
        'a count that is no number': () => inTable(fault, 'writes', (writes) => writes.put({}, 0)),
        'other tables': () => inTable(fault, 'recipes', (recipes) => recipes.put('flour', 'bread')),
      }[fault]();
      const before = await dump(fault);
      // The second time shows that the first let go of the lock.
      const refusals = [await failureOf(openWorld(fault)), await failureOf(openWorld(fault))];
      return { before, refusals, after: await dump(fault) };
    }, name);
    expect(refusals).toEqual([failure('invalid-file', message), failure('invalid-file', `"${name}"`)]);
    expect(after).toEqual(before);
  });

  /** `world` is open in `tab`, and its writes fail until `mend`. */
  async function expectRetry(tab, name, message, mend) {
    const stored = () =>
      tab.evaluate((database) => dump(database).then(({ records, writes }) => [records[0], writes]), name);
    const before = await stored();
    await tab.evaluate(() => dig(world, 500).then(() => {}));
    await waitFor(tab, () => world.errors.length > 0);
    expect(await tab.evaluate(() => world.errors[0])).toEqual(failure('store-failed', message));
    expect(await stored()).toEqual(before);
    await mend();
    // With no flush or further edit to prompt it.
    await expect.poll(stored, { timeout: 60_000 }).not.toEqual(before);
    await tab.reload();
    expect(await tab.evaluate((database) => holesIn(database, [0, 500]), name)).toEqual([0, 500]);
  }

  test('a write that is aborted midway raises an error, leaves nothing behind, and is tried again', async () => {
    await page.evaluate(async () => {
      await storeHole('aborted', 0);
      window.world = await openWorld('aborted');
      const { put } = IDBObjectStore.prototype;
      IDBObjectStore.prototype.put = function (value, key) {
        const request = put.call(this, value, key);
        if (key === 'state' && !window.isMended) this.transaction.abort();
        return request;
      };
    });
    await expectRetry(page, 'aborted', /"aborted" could not be written: \w/, () => page.evaluate('isMended = true'));
  });

  test('a connection that is closed without a word is made again', async () => {
    const [first, second] = await page.evaluate(async () => {
      const world = await openWorld('cut off');
      const { transaction } = IDBDatabase.prototype;
      IDBDatabase.prototype.transaction = function (...options) {
        IDBDatabase.prototype.transaction = transaction;
        this.close();
        return this.transaction(...options);
      };
      await dig(world, 0);
      return [await failureOf(world.flush()), await failureOf(world.dispose())];
    });
    expect([first?.code, second]).toEqual(['store-failed', null]);
    expect(await page.evaluate(() => holesIn('cut off', [0]))).toEqual([0]);
  });

  test('a full disk raises an error that says so, and the edits are stored once there is room', async () => {
    // Chromium remembers for a while how much room an origin has, so this needs storage of its own.
    const { page: tab } = await openPage(await site.browser.newContext(), site.url);
    const session = await tab.context().newCDPSession(tab);
    const setQuota = (quotaSize) =>
      session.send('Storage.overrideQuotaForOrigin', { origin: new URL(site.url).origin, quotaSize });
    await setQuota(1e6);
    await tab.evaluate(async () => {
      await storeHole('full', 0);
      window.world = await openWorld('full');
      await dig(world, 500);
      for (let i = 0; i < 20; i++) world.setData(`noise ${i}`, crypto.getRandomValues(new Uint8Array(65_000)));
    });
    await expectRetry(tab, 'full', /"full" could not be written: .*no room/, () => setQuota(undefined));
  });
});
