// Mounts and unmounts a world with a view and a store: through the manual's React hook, and by hand.
import { createWorld, indexedDbStore, terrains } from 'karst';
import { TerrainView } from 'karst/three';
import { createElement, StrictMode, useEffect } from 'react';
import { createRoot } from 'react-dom/client';
import { PerspectiveCamera, Scene } from 'three';
import { held, hooks } from './probe.js';
import { useTerrain } from './use-terrain.ts';

const scene = new Scene();
const container = document.createElement('div');
/** Every world and view that was made. None may outlive its unmounting. */
const made = [];
let root = createRoot(container);
let effects = 0;

const dig = (world) => world.edit({ type: 'dig', shape: { type: 'sphere', center: { x: 0, y: 0, z: 0 }, radius: 5 } });

function Game({ onReady }) {
  const terrain = useTerrain(scene, 'mine');
  useEffect(() => void effects++, []);
  useEffect(() => void (terrain && onReady(terrain)), [terrain, onReady]);
  return null;
}

/** Resolves when the view shows something. */
async function show({ world, view }) {
  made.push(new WeakRef(world), new WeakRef(view));
  view.viewer.set({ viewDistance: 32 });
  await world.idle();
  while (view.pending) view.update(new PerspectiveCamera());
  return { revision: world.revision, views: scene.children.length, isShown: view.children.length > 0 };
}

const open = (signal) => createWorld({ terrain: terrains.flat(), workers: 2, store: indexedDbStore('mine'), signal });

window.game = {
  /** It unmounts with a dig under way. */
  async mountInReact() {
    effects = 0;
    const terrain = await new Promise((onReady) =>
      root.render(createElement(StrictMode, null, createElement(Game, { onReady }))),
    );
    const shown = await show(terrain);
    dig(terrain.world);
    root.unmount();
    root = createRoot(container);
    // React holds on to the component that last set its state, until it renders again.
    root.render('A menu');
    return { ...shown, effects };
  },

  /** Aborts as soon as the page holds something of that kind, and mounts again without waiting. */
  async abortAndMount(kind) {
    const controller = new AbortController();
    const first = open(controller.signal).catch((error) => error.code);
    await new Promise((resolve) => {
      hooks.onHold = (taken) => taken === kind && resolve();
    });
    controller.abort();
    // This signal outlives the world.
    const world = await open(window.lasting.signal);
    const view = new TerrainView(world, { viewDistance: 32 });
    scene.add(view);
    const shown = await show({ world, view });
    dig(world);
    view.removeFromParent().dispose();
    world.dispose();
    return { ...shown, first: await first };
  },

  async holdings() {
    return {
      ...Object.fromEntries(Object.entries(held).map(([kind, things]) => [kind, things.size])),
      locks: (await navigator.locks.query()).held.length,
      views: scene.children.length,
      uncollected: made.filter((reference) => reference.deref()).length,
    };
  },
};
window.lasting = new AbortController();
window.lasting.signal.addEventListener('abort', () => root.unmount());
