// React Three Fiber's own root, in strict mode, with a renderer that draws nothing.
import { advance, createRoot, events, extend, flushSync } from '@react-three/fiber';
import { terrains } from 'karst';
import { useWorld, WorldProvider } from 'karst/react';
import { Component, createElement as h, StrictMode, Suspense, useEffect, useLayoutEffect } from 'react';
import { unstable_IdlePriority, unstable_scheduleCallback } from 'scheduler';
import * as THREE from 'three';
import { expect, onTestFinished, vi } from 'vitest';
import { FakeWorker } from '../support/fake-workers.js';

extend(THREE);

export const until = (read) => expect.poll(read, { interval: 5, timeout: 30_000 });

class Boundary extends Component {
  state = { hasFailed: false };
  static getDerivedStateFromError = () => ({ hasFailed: true });
  componentDidCatch(error) {
    this.props.errors.push(error);
  }
  render() {
    return this.state.hasFailed ? null : this.props.children;
  }
}

export async function openStage(config = {}) {
  const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
  const canvas = new EventTarget();
  const gl = { render: vi.fn(), setSize() {}, setPixelRatio() {}, domElement: canvas };
  // React Three Fiber makes a Clock, of which three.js warns.
  const warned = vi.spyOn(console, 'warn').mockImplementation(() => {});
  const root = createRoot(canvas);
  warned.mockRestore();
  const size = { width: 100, height: 100, top: 0, left: 0 };
  await root.configure({ gl, size, events, dpr: 1, frameloop: 'never', ...config });
  const store = root.render(null);
  let time = 0;

  const stage = {
    errors: [],
    workers: [],
    /** Each world that the provider has given out, and the present one. */
    worlds: [],
    world: null,
    isSuspended: false,
    get state() {
      return store.getState();
    },
    get liveWorkers() {
      return stage.workers.filter((worker) => !worker.ended).length;
    },
    render(...children) {
      const content = h(Boundary, { errors: stage.errors }, h(Suspense, { fallback: h(Fallback) }, ...children));
      flushSync(() => root.render(h(StrictMode, null, content)));
    },
    /** A provider of flat ground with one worker. Its options are new objects each time, as in JSX. */
    provider(props = {}, ...children) {
      const createWorker = () => stage.workers[stage.workers.push(new FakeWorker()) - 1];
      const defaults = props.world ? {} : { terrain: terrains.flat(), workers: 1, createWorker };
      return h(WorldProvider, { ...defaults, ...props }, h(Reporter), ...children);
    },
    /** Renders the children in a provider, and resolves to its world when their effects have run. */
    async show(props, ...children) {
      // React shows a fallback for at least 300 ms, unless it is rendered again.
      await until(async () => {
        stage.render(stage.provider(props, ...children));
        await settle();
        return !stage.isSuspended;
      }).toBe(true);
      return stage.world;
    },
    step(frames = 1) {
      for (let frame = 0; frame < frames; frame++) {
        time += 1 / 60;
        advance(time, true, stage.state);
        stage.state.scene.updateMatrixWorld();
      }
    },
    /** Sends pointer events at the middle of the canvas. */
    fire(...names) {
      stage.state.camera.updateMatrixWorld();
      stage.state.scene.updateMatrixWorld();
      for (const name of names) stage.state.events.handlers[name]({ offsetX: 50, offsetY: 50 });
    },
  };

  function Fallback() {
    useLayoutEffect(() => {
      stage.isSuspended = true;
      return () => {
        stage.isSuspended = false;
      };
    }, []);
    return null;
  }

  function Reporter() {
    const world = useWorld();
    useEffect(() => {
      if (!stage.worlds.includes(world)) stage.worlds.push(world);
      stage.world = world;
      return () => {
        stage.world = null;
      };
    }, [world]);
    return null;
  }

  onTestFinished(async () => {
    root.unmount();
    await until(() => stage.liveWorkers).toBe(0);
    // React logs the errors that a boundary catches, and nothing else may be logged.
    const others = logged.mock.calls.filter(([first]) => !stage.errors.includes(first));
    logged.mockRestore();
    expect(others).toEqual([]);
  });
  return stage;
}

/** Lets React finish the renders that effects have asked for, and lets the timers that they set run. */
export async function settle() {
  await new Promise((resolve) => unstable_scheduleCallback(unstable_IdlePriority, () => void resolve()));
  await new Promise((resolve) => setTimeout(resolve));
}

export async function expectFailure(stage, cause, code = 'invalid-argument') {
  await until(() => stage.errors.length).toBeGreaterThan(0);
  expect(stage.errors[0]).toMatchObject({ name: 'KarstError', code, message: expect.stringContaining(cause) });
}
