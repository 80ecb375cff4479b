// Workers for `createWorker` that run on the test's own thread, so that it can delay, reorder and kill them.
import { EventEmitter } from 'node:events';
import { expose } from 'comlink';
import { createService } from '../../src/terrain/jobs/service.js';

export class FakeWorker extends EventEmitter {
  ended = false;
  private readonly inside = new EventTarget();
  private backlog = Promise.resolve();

  /** `before(method, worker)` is awaited ahead of each call, and `after` ahead of each answer. */
  constructor({ before = (_method, _worker) => {}, after = (_method, _worker) => {} } = {}) {
    super();
    const methods = new Map();
    this.postMessage = (message) => {
      const data = structuredClone(message);
      methods.set(data.id, data.path[0]);
      this.backlog = this.backlog.then(async () => {
        await new Promise(setImmediate);
        await before(data.path[0], this);
        if (!this.ended) this.inside.dispatchEvent(new MessageEvent('message', { data }));
      });
    };
    const answer = async (message, transfer) => {
      const data = structuredClone(message, { transfer });
      await after(methods.get(data.id), this);
      if (!this.ended) this.emit('message', data);
    };
    const addEventListener = this.inside.addEventListener.bind(this.inside);
    expose(
      createService(() => {}),
      { addEventListener, removeEventListener() {}, postMessage: answer },
    );
  }

  terminate() {
    this.ended = true;
  }

  die() {
    this.ended = true;
    this.emit('exit', 1);
  }
}

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
