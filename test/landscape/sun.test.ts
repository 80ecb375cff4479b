import { Vector3 } from 'three';
import { expect, test } from 'vitest';
import { DayColors } from '../../src/adapters/three/landscape/sky/day-colors.js';
import { SKY_PRESETS } from '../../src/adapters/three/landscape/sky/presets.js';
import { elevationAt, SunPath } from '../../src/adapters/three/landscape/sky/sun-path.js';

const UP = new Vector3(0, 1, 0);

test('the sun rises at 6, is highest at noon, and sets opposite at 18', () => {
  const path = new SunPath(16);
  const [dawn, noon, dusk, midnight] = [6, 12, 18, 0].map(
    (hour) => [path.update(hour, UP, 0), path.towardSun.clone()][1],
  );
  expect(dawn.y).toBeCloseTo(0);
  expect(dawn.dot(dusk)).toBeCloseTo(-1);
  expect(noon.y).toBeCloseTo(Math.sin((62 * Math.PI) / 180));
  expect(midnight.dot(noon)).toBeCloseTo(-1);
});

test("a planet's sun stays above one who walks around it, and mostly stands still", () => {
  const path = new SunPath(15);
  const sun = path.towardSun;
  let moves = 0;
  for (let step = 0; step < 3000; step++) {
    const [up, before] = [new Vector3(Math.sin(step / 400), Math.cos(step / 400), 0), sun.clone()];
    path.update(15, up, 0.1);
    expect(sun.dot(up)).toBeGreaterThan(0.15);
    expect(sun.length()).toBeCloseTo(1);
    if (!sun.equals(before)) moves++;
  }
  expect(moves).toBeGreaterThan(1);
  expect(moves).toBeLessThan(300);
});

test.each(Object.keys(SKY_PRESETS))(
  'the %s sky has its own colours at its own hour, and none jumps in a day',
  (name) => {
    const preset = SKY_PRESETS[name];
    const day = new DayColors(preset);
    const at = (hour) =>
      [day.update(elevationAt(hour), preset.cloudiness), Object.values(day.colors).flatMap((color) => [...color])][1];
    at(preset.timeOfDay);
    expect([...day.colors.sunlight]).toEqual(preset.sunlight.map((part) => expect.closeTo(part)));
    let [before, wasMoonlit] = [at(0), true];
    for (let hour = 0; hour <= 24; hour += 0.002) {
      const now = at(hour);
      expect(Math.max(...now.map((part, i) => Math.abs(part - before[i])))).toBeLessThan(0.05);
      // The light changes sides here, and so do the shadows.
      if (day.isMoonlit !== wasMoonlit) expect(day.colors.sunlight.length()).toBeLessThan(1e-3);
      [before, wasMoonlit] = [now, day.isMoonlit];
    }
  },
);
