// Watches what a page holds, by wrapping the browser's own functions.
export const held = { workers: new Set(), urls: new Set(), databases: new Set(), timers: new Set() };
export const totals = { answeringWorkers: 0 };
export const hooks = { onHold() {} };

function hold(kind, thing) {
  held[kind].add(thing);
  hooks.onHold(kind);
}

function after(owner, name, observe) {
  const original = owner[name];
  owner[name] = function (...args) {
    const result = original.apply(this, args);
    observe({ self: this, args, result });
    return result;
  };
}

window.Worker = class extends Worker {
  constructor(...args) {
    super(...args);
    hold('workers', this);
    this.addEventListener('message', () => totals.answeringWorkers++, { once: true });
  }
};
after(Worker.prototype, 'terminate', ({ self }) => held.workers.delete(self));
after(URL, 'createObjectURL', ({ result }) => hold('urls', result));
after(URL, 'revokeObjectURL', ({ args }) => held.urls.delete(args[0]));
after(IDBFactory.prototype, 'open', ({ result: request }) =>
  request.addEventListener('success', () => hold('databases', request.result)),
);
after(IDBDatabase.prototype, 'close', ({ self }) => held.databases.delete(self));
after(window, 'setInterval', ({ result }) => hold('timers', result));
after(window, 'clearInterval', ({ args }) => held.timers.delete(args[0]));
