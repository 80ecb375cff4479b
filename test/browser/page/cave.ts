import { field } from 'karst';
import { at, onStage, sphere } from './stage.js';

const HELD_FRAMES = 6;

/** A worker that, while it is held, gets none of its messages. */
function createHoldableWorker() {
  const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  const post = worker.postMessage.bind(worker);
  let waiting = null;
  return Object.assign(worker, {
    postMessage(message, transfer = []) {
      if (waiting) waiting.push(structuredClone([message, transfer], { transfer }));
      else post(message, transfer);
    },
    hold() {
      waiting = [];
    },
    /** Returns how many messages had to wait. */
    release() {
      const messages = waiting;
      waiting = null;
      for (const [message, transfer] of messages) post(message, transfer);
      return messages.length;
    },
  });
}

const pause = () => new Promise((resolve) => setTimeout(resolve, 10));

/** The cave's wall passes through the origin, where eight chunks meet. Each dig there delays another worker. */
export function digInSealedCave(options) {
  const workers = [];
  const createWorker = () => workers[workers.push(createHoldableWorker()) - 1];
  const terrain = { density: field.mul(field.sphere({ center: at(0, 0, 12), radius: 12 }), -1) };
  return onStage({ ...options, terrain, workers: 3, createWorker }, async ({ world, view, draw, settle, look }) => {
    look(at(1, 1, 11), at(0, 0, 0));
    const frames = [await settle()];
    const chunksSwapped = [];
    world.on('swap', ({ added }) => chunksSwapped.push(added.length));

    let delayedMessages = 0;
    for (const [turn, worker] of [...workers].entries()) {
      worker.hold();
      let shown = false;
      const dig = world.edit({ type: 'dig', shape: sphere(at(0, 0, 0), 3 + turn) });
      const showing = dig
        .then(() => world.idle())
        .finally(() => {
          shown = true;
        });
      for (let frame = 0; frame <= HELD_FRAMES || !shown; frame++) {
        if (frame === HELD_FRAMES) delayedMessages += worker.release();
        frames.push(draw());
        await pause();
      }
      await showing;
    }
    frames.push(draw());

    view.visible = false;
    return { frames: [...new Set(frames)], chunksSwapped, delayedMessages, withoutTerrain: draw() };
  });
}
