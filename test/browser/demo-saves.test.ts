import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createWorld } from 'karst';
import type { BrowserContext } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import { waitFor } from './chromium.js';
import { writeFiles } from './demo-models.js';
import { dropPaths, openDemo } from './demo-page.js';
import { describeInChromium } from './suite.js';

/** Metres between the eye and the ground at the start. */
const HOVER = 30;

// These tests draw nothing. They share one tab and its stored worlds, so each goes on where the last one ended.
describeInChromium("the demo's saves", { bundle: 'demo' }, (site) => {
  let context: BrowserContext;
  let demo: Awaited<ReturnType<typeof openDemo>>;
  let folder: string;
  let url: string;
  let exported: { path: string; checksum: string; pose: unknown };

  const checksum = (tab = demo) => tab.page.evaluate(() => game.world.checksum());
  const pose = () => demo.page.evaluate(() => game.player.pose);
  const depth = (tab = demo) => tab.page.evaluate(() => game.world.raycast(game.player.gaze).distance);
  const press = (key) => demo.noticeAfter(() => demo.page.keyboard.press(key));
  const drop = (path, tab = demo) => dropPaths(tab.page, [path]);
  const waitUntilSaved = () => waitFor(demo.page, () => document.getElementById('saving').textContent === 'Saved');

  /** Holds a button for that many frames, after a click to lock the pointer if it is free. */
  async function stroke(frames = 0, button = 'left', tab = demo) {
    if (await tab.page.isVisible('#invitation')) await tab.lockPointer();
    await tab.page.mouse.down({ button });
    for (let frame = 0; frame < frames; frame++) await tab.settle();
    await tab.page.mouse.up({ button });
    await checksum(tab);
  }

  /** The pointer must be free to reach a button. */
  async function click(id, tab = demo) {
    await tab.page.evaluate(() => document.exitPointerLock());
    await waitFor(tab.page, () => !document.pointerLockElement);
    await tab.page.click(`#${id}`);
  }

  /** Returns the question that `act` leads to, and the notice after that button. */
  async function answer(act, button, tab = demo) {
    await act();
    await waitFor(tab.page, () => document.getElementById('question').open);
    return [await tab.text('question-text'), await tab.noticeAfter(() => click(button, tab))];
  }

  async function saveFromNode(name, options) {
    const world = await createWorld({ ...options, workers: 0 });
    await world.edit({ type: 'build', shape: { type: 'sphere', center: { x: 0, y: 1500, z: 0 }, radius: 1 } });
    const [path] = writeFiles(folder, { [name]: await world.save() });
    return { path, checksum: await world.checksum().finally(() => world.dispose()) };
  }

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'karst-saves-'));
    const world = await createWorld({ seed: 1, workers: 0 });
    const { point } = world.raycast({ origin: { x: 0, y: 900, z: 0 }, direction: { x: 0, y: -1, z: 0 } });
    await world.dispose();
    url = `${site.url}?renderer=webgl2&distance=32`;
    context = await site.browser.newContext({ viewport: { width: 860, height: 500 } });
    demo = await openDemo(context, `${url}&camera=0,${point.y + HOVER},0,0,-90`);
    demo.page.on('filechooser', () => {});
  });
  afterEach(() => expect(demo.problems.splice(0)).toEqual([]));
  afterAll(() => rmSync(folder, { recursive: true }));

  test('Z undoes a whole held stroke, and Shift Z redoes it; so do Ctrl Z and Ctrl Y', async () => {
    expect(await press('z')).toBe('Nothing to undo');
    const untouched = await checksum();
    await stroke();
    const clicked = await checksum();
    await stroke(6);
    const held = await checksum();
    expect(await depth()).toBeGreaterThan(HOVER + 10);
    for (const [key, notice, expected] of [
      ['z', 'Undone', clicked],
      ['Control+z', 'Undone', untouched],
      ['Shift+Z', 'Redone', clicked],
      ['Control+y', 'Redone', held],
      ['Control+Shift+Z', 'Nothing to redo', held],
    ]) {
      expect([await press(key), await checksum()]).toEqual([notice, expected]);
    }
  });

  test('2 smooths the peak off a mound, 3 levels its side, and 1 digs again', async () => {
    const height = (x) =>
      demo.page.evaluate(
        (x) => game.world.raycast({ ...game.player.gaze, origin: { ...game.player.pose.eye, x } }).point.y,
        x,
      );
    await press('z');
    await press('z');
    await stroke(0, 'right');
    const [peak, side] = [await height(0), await height(2)];
    expect(await press('2')).toMatch(/^Smooth/);
    await stroke();
    expect(peak - (await height(0))).toSatisfy((drop) => drop > 0.05 && drop < 1.5);
    await press('z');
    expect(await press('3')).toMatch(/^Flatten/);
    await stroke();
    expect(peak - side).toBeGreaterThan(0.4);
    expect(await height(2)).toBeCloseTo(peak, 0.5);
    await press('z');
    await press('z');
    await press('1');
    await stroke();
    expect(await depth()).toBeGreaterThan(HOVER + 2.5);
  });

  test('a hole, and the place where the player was, are there after a reload', async () => {
    await stroke();
    await waitUntilSaved();
    // The place is noted every second, even with no edit.
    await demo.page.keyboard.down('c');
    await demo.step();
    await demo.page.keyboard.up('c');
    await demo.step(11);
    await demo.page.evaluate(() => game.world.flush());
    const before = { depth: await depth(), checksum: await checksum(), y: (await pose()).eye.y };
    const noted = await demo.page.evaluate(() => new TextDecoder().decode(game.world.getData('demo/place')));
    expect(Number(noted.split(',')[1])).toBeCloseTo(before.y, 1);
    await demo.reload(url);
    await demo.step(3);
    expect(await checksum()).toBe(before.checksum);
    expect(await pose()).toEqual({ eye: { x: 0, y: expect.closeTo(before.y, 1), z: 0 }, yaw: 0, pitch: -90 });
    expect(await depth()).toBeCloseTo(before.depth, 1);
  });

  test('a failing store shows its error and guards the page, until a retry works', async () => {
    const wouldAskToStay = () =>
      demo.page.evaluate(() => !dispatchEvent(new Event('beforeunload', { cancelable: true })));
    await demo.page.evaluate(() => {
      const { put } = IDBObjectStore.prototype;
      window.mend = () => Object.assign(IDBObjectStore.prototype, { put }) && null;
      IDBObjectStore.prototype.put = () => {
        throw new Error('The disk is on fire.');
      };
    });
    await stroke();
    await waitFor(demo.page, () => !document.getElementById('unsaved').hidden);
    expect(await demo.text('unsaved')).toMatch(/not being saved.*The disk is on fire/);
    expect(await wouldAskToStay()).toBe(true);
    await demo.page.evaluate(() => mend());
    await waitUntilSaved();
    expect([await demo.page.isVisible('#unsaved'), await wouldAskToStay()]).toEqual([false, false]);
  });

  test('Export downloads the world, and Start afresh asks before it drops the edits', async () => {
    const [download] = await Promise.all([demo.page.waitForEvent('download'), click('export')]);
    expect(download.suggestedFilename()).toBe('seed-1.karstsave');
    exported = { path: join(folder, 'mine.karstsave'), checksum: await checksum(), pose: await pose() };
    await download.saveAs(exported.path);

    const question = 'Start afresh?\nYour edits to the world of seed 1 will be lost.';
    expect(await answer(() => click('reset'), 'keep')).toEqual([question, 'Your world is unchanged']);
    expect(await checksum()).toBe(exported.checksum);
    expect(await answer(() => click('reset'), 'replace')).toEqual([question, 'Started afresh']);
    await demo.step();
    expect(await demo.page.evaluate(() => game.world.revision)).toBe(0);
  });

  test('Import brings it back, and asks only if there are edits to lose', async () => {
    const [dialog] = await Promise.all([demo.page.waitForEvent('filechooser'), click('import')]);
    expect(await demo.noticeAfter(() => dialog.setFiles(exported.path))).toBe('Imported mine.karstsave');
    expect([await checksum(), await pose()]).toEqual([exported.checksum, exported.pose]);
    await stroke();
    expect(await checksum()).not.toBe(exported.checksum);
    expect((await answer(() => drop(exported.path), 'replace'))[1]).toBe('Imported mine.karstsave');
    expect(await checksum()).toBe(exported.checksum);
  });

  test('a damaged, newer or wrong file gets a message, as text, and changes nothing', async () => {
    const bytes = new Uint8Array(readFileSync(exported.path));
    const paths = writeFiles(folder, {
      '<b>flipped.karstsave': bytes.with(500, bytes[500] ^ 1),
      'short.karstsave': bytes.subarray(0, 500),
      'newer.karstsave': bytes.with(8, 99),
      'empty.karstsave': '',
      'renamed.bin': bytes,
    });
    const notices = [];
    for (const path of [...paths, (await saveFromNode('fine.karstsave', { voxelSize: 0.5 })).path]) {
      notices.push(await demo.noticeAfter(() => drop(path)));
    }
    expect(notices).toEqual(
      [
        /^Could not import <b>flipped\.karstsave\..*damaged/,
        /cut short/,
        /version 99/,
        /not a karst save/,
        /saved world: open it with Import/,
        /from another game/,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
    expect(await demo.page.locator('b').count()).toBe(0);
    expect(await checksum()).toBe(exported.checksum);
  });

  test('a second tab plays, says that it is not being saved, and stores nothing', async () => {
    const second = await openDemo(context, `${url}&camera=0,${exported.pose.eye.y},0,0,-90`);
    onTestFinished(() => second.page.close());
    expect(await second.text('unsaved')).toMatch(/not being saved.*open in another tab/);
    const before = await depth(second);
    await stroke(0, 'right', second);
    expect(await depth(second)).toBeLessThan(before - 2);
    expect([await second.page.isVisible('#unsaved'), second.problems]).toEqual([true, []]);
  });

  test("a save of another seed goes to that seed's store, and leaves this one's alone", async () => {
    const other = await saveFromNode('other.karstsave', { seed: 9 });
    expect(await demo.noticeAfter(() => drop(other.path))).toBe('Imported other.karstsave');
    const [question] = await answer(() => drop(exported.path), 'keep');
    expect(question).toMatch(/edits to the world of seed 1 will be lost/);
    await demo.reload();
    expect(await checksum()).toBe(other.checksum);
    await demo.reload(`${url}&camera=1,2000,3`);
    expect([await checksum(), (await pose()).eye.x]).toEqual([exported.checksum, 1]);
  });

  test('a damaged stored world is left alone, until the player agrees to replace it', async () => {
    await demo.page.evaluate(async () => {
      const request = indexedDB.open('karst-demo-seed-9');
      await new Promise((resolve) => request.addEventListener('success', resolve));
      const transaction = request.result.transaction('records', 'readwrite');
      transaction.objectStore('records').delete('state');
      await new Promise((resolve) => transaction.addEventListener('complete', resolve));
    });
    await demo.reload(`${url}&camera=1,2000,3&seed=9`);
    expect(await demo.text('unsaved')).toMatch(/not being saved.*is damaged/);
    expect((await answer(() => click('reset'), 'replace'))[0]).toMatch(/could not be read, will be lost/);
    // A record left over from the old world would damage the new one.
    await demo.reload();
    expect([await demo.text('saving'), await demo.page.evaluate(() => game.world.revision)]).toEqual(['Saved', 0]);
  });

  test('with storage refused it plays and imports, and asks before it drops unsaved edits', async () => {
    await demo.page.addInitScript(() => {
      indexedDB.open = () => {
        throw new DOMException('Access is denied.', 'SecurityError');
      };
    });
    await demo.reload(`${url}&camera=1,2000,3`);
    expect(await demo.noticeAfter(() => drop(exported.path))).toBe('Imported mine.karstsave');
    expect(await demo.text('unsaved')).toMatch(/not being saved.*refuses storage.*Access is denied/);
    expect(await checksum()).toBe(exported.checksum);
    await stroke();
    expect((await answer(() => click('reset'), 'keep'))[0]).toMatch(/edits in this tab are not saved/);
  });
});
