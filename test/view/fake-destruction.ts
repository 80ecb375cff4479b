// The part of a Destruction that a view uses, with pieces under the test's control.
import { fakeChunk } from './fake-world.js';

export class FakeDestruction {
  private readonly live = new Set();
  private readonly listeners = { add: new Set<(piece) => void>(), remove: new Set<(event) => void>() };

  get listenerCount() {
    return this.listeners.add.size + this.listeners.remove.size;
  }

  pieces() {
    return this.live.values();
  }

  on(event, listener) {
    this.listeners[event].add(listener);
    return () => this.listeners[event].delete(listener);
  }

  add({ mesh = fakeChunk(), home = mesh.origin, revision = 0 } = {}) {
    const piece = { id: mesh.id, mesh, home, position: home, rotation: { x: 0, y: 0, z: 0, w: 1 }, revision };
    this.live.add(piece);
    for (const listener of this.listeners.add) listener(piece);
    return piece;
  }

  remove(piece, revision) {
    this.live.delete(piece);
    for (const listener of this.listeners.remove) listener({ piece, revision });
  }
}
