// The part of a World that a view uses, with swaps under the test's control.
import { HOST } from '../../src/world/extension.js';

/** A seeded generator of numbers in [0, 1). */
export function seededRandom(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

let nextId = 1;

/** Chunks copy their arrays from these, which is far quicker than filling them. */
const MAX_VERTICES = 130_000;
const STRIP_INDICES = new Uint32Array(3 * MAX_VERTICES).map((_, i) => Math.floor(i / 3) + (i % 3));
const SHORT_STRIP_INDICES = new Uint16Array(STRIP_INDICES);
const COORDINATES = new Float32Array(3 * MAX_VERTICES + 16).map((_, i) => (i * 7) % 16);

/** A strip of triangles. Every vertex has the chunk's id in its shading bytes, so that a draw can be traced to it. */
export function fakeChunk({ vertices = 400, lod = 0, origin = { x: 0, y: 0, z: 0 }, positions = undefined } = {}) {
  const id = nextId++;
  const count = positions ? positions.length / 3 : vertices;
  const indices = (count > 65_535 ? STRIP_INDICES : SHORT_STRIP_INDICES).slice(0, 3 * (count - 2));
  const strip = COORDINATES.slice(id % 16, (id % 16) + 3 * count);
  return {
    id,
    lod,
    origin,
    size: 16 << lod,
    positions: positions ? new Float32Array(positions) : strip,
    normals: new Float32Array(count * 3),
    indices,
    materials: new Uint8Array(count),
    colors: new Uint8Array(count * 4).fill(128),
    shading: new Uint8Array(new Uint32Array(count).fill(id).buffer),
  };
}

export class FakeWorld {
  shown = new Map();
  viewers = new Set<{ position }>();
  listeners = new Set<(swap) => void>();

  shownRevision = 0;
  [HOST] = this;
  host = this;
  checkOpen() {}

  constructor(readonly voxelSize = 1) {}

  addViewer(options) {
    const viewer = {
      ...options,
      moveTo: ({ x, y, z }) => Object.assign(viewer, { position: { x, y, z } }),
      remove: () => this.viewers.delete(viewer),
    };
    this.viewers.add(viewer);
    return viewer;
  }

  chunks() {
    return this.shown.values();
  }

  on(event, listener) {
    if (event === 'swap') this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  swap(added, removed = [], cause = 'view') {
    for (const chunk of removed) this.shown.delete(chunk.id);
    for (const chunk of added) this.shown.set(chunk.id, chunk);
    if (cause === 'edit') this.shownRevision++;
    if (added.length + removed.length === 0) return;
    for (const listener of this.listeners) listener({ added, removed, cause, revision: this.shownRevision });
  }
}
