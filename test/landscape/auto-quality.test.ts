// The choice of quality, against simulated machines.
import { expect, test } from 'vitest';
import { AutoQuality } from '../../src/adapters/three/landscape/auto-quality.js';
import { ResolutionScaler } from '../../src/adapters/three/landscape/resolution.js';

/** A GPU whose time follows the pixels, and is a third at low quality. `full` is its milliseconds at the best step. */
const gpu =
  (full) =>
  ({ level, resolution }) =>
    (full / 1000) * resolution ** 2 * (level === 'low' ? 1 / 3 : 1);

/** Plays on a screen of that rate, and returns each frame's seconds and step. */
function play(auto, cost, seconds, hertz = 60) {
  const frames = [];
  for (let time = 0; time < seconds; time += frames.at(-1).seconds) {
    const { step } = auto;
    frames.push({ step, seconds: Math.ceil(cost(step, frames.length) * hertz - 1e-9) / hertz });
    auto.addFrame(frames.at(-1).seconds);
  }
  return frames;
}

const BEST = { level: 'default', resolution: 1 };
const slowShare = (frames) => frames.filter(({ seconds }) => seconds > 1 / 59).length / frames.length;
const changes = (frames, of) => frames.filter(({ step }, i) => i > 0 && of(step) !== of(frames[i - 1].step)).length;

test.each([20, 30, 60, 150])(
  'a GPU that needs %i ms a frame reaches 60 FPS within five seconds, and holds it',
  (full) => {
    const auto = new AutoQuality();
    play(auto, gpu(full), 5);
    const frames = play(auto, gpu(full), 600);
    expect(slowShare(frames)).toBeLessThan(0.01);
    // Each change of level builds shaders.
    expect(changes(frames, ({ level }) => level)).toBeLessThanOrEqual(10);
  },
);

test('it draws no less than it must', () => {
  const auto = new AutoQuality();
  play(auto, gpu(20), 60);
  expect(auto.step).toEqual({ level: 'default', resolution: 0.85 });
});

test('a software renderer goes to the cheapest step at once, and stays there', () => {
  const auto = new AutoQuality();
  const frames = play(auto, gpu(3000), 300);
  expect(frames.slice(5).every(({ step }) => step.level === 'low' && step.resolution === 0.5)).toBe(true);
});

test('stalls, as when shaders are built or the tab is hidden, change nothing', () => {
  const frames = play(new AutoQuality(), (_, frame) => (frame % 40 < 2 ? 2 : 0.005), 120);
  expect(changes(frames, (step) => step)).toBe(0);
});

test('the quality comes back when the load has passed', () => {
  const auto = new AutoQuality();
  play(auto, gpu(100), 10);
  expect(auto.step.level).toBe('low');
  play(auto, gpu(8), 90);
  expect(auto.step).toEqual(BEST);
});

test.each([
  ['a screen held to 30 Hz', gpu(5), 30],
  ['a game whose own code takes 45 ms', () => 0.045, 60],
])('on %s, where drawing less is of no use, the best picture returns', (_, cost, hertz) => {
  const auto = new AutoQuality();
  play(auto, cost, 8, hertz);
  expect(play(auto, cost, 120, hertz).every(({ step }) => step.resolution === 1)).toBe(true);
});

function fakeRenderer(ratio, hasCssSize = true) {
  const renderer = {
    xr: {},
    domElement: { clientWidth: 800 },
    getPixelRatio: () => ratio,
    setPixelRatio(value) {
      if (!hasCssSize) renderer.domElement.clientWidth *= value / ratio;
      ratio = value;
    },
  };
  return renderer;
}

test("the resolution is a share of the game's own pixel ratio, also after the game has changed that", () => {
  const renderer = fakeRenderer(2);
  const scaler = new ResolutionScaler(renderer);
  const after = (scale) => [scaler.apply(scale), renderer.getPixelRatio()][1];
  expect([after(0.5), after(0.5), after(0.7)]).toEqual([1, 1, 1.4]);
  renderer.setPixelRatio(3);
  expect([after(0.5), after(1)]).toEqual([1.5, 3]);
});

test('a canvas that would shrink on the page keeps its pixels', () => {
  const renderer = fakeRenderer(1, false);
  new ResolutionScaler(renderer).apply(0.5);
  expect([renderer.getPixelRatio(), renderer.domElement.clientWidth]).toEqual([1, 800]);
});
