import { createTerrainMaterial } from 'karst/three/tsl';
import { Texture } from 'three';
import { expect, test, vi } from 'vitest';
import { fractal, noise, plates } from '../../src/three/tsl/patterns.js';
import { createPalette } from '../../src/three/tsl/surfaces.js';
import { createGrassTexture, createPatchTexture, createStoneTexture } from '../../src/three/tsl/textures.js';

const materials = ['sandstone', 'Dry grass', 'snow', 'sand', 'ore'].map((name, i) => ({ name, color: 0x102030 + i }));

test.each([noise, plates])('%o has no jump where its tiles meet', (pattern) => {
  const layered = fractal(pattern, { cells: 5, octaves: 3, gain: 0.5, salt: 3 });
  for (let along = 0.01; along < 1; along += 0.03) {
    expect(layered(1 - 1e-7, along)).toBeCloseTo(layered(0, along), 3);
    expect(layered(along, 1 - 1e-7)).toBeCloseTo(layered(along, 0), 3);
  }
});

test.each([createStoneTexture, createGrassTexture, createPatchTexture])(
  '%o is neutral on average, so that distant ground keeps its colour',
  (create) => {
    const { data } = create().image;
    for (let channel = 0; channel < 4; channel++) {
      const values = data.filter((_, i) => i % 4 === channel);
      expect(Math.abs(values.reduce((sum, value) => sum + value, 0) / values.length - 127.5)).toBeLessThan(1.5);
      expect(new Set(values).size).toBeGreaterThan(150);
    }
  },
);

test('surfaces are guessed from names, unless they are given', () => {
  const surfacesOf = (chosen) => {
    const { data } = createPalette(materials, chosen).texture.image;
    return materials.map((_, i) => ['rock', 'soil', 'grass', 'snow'][data[4 * i + 3]]);
  };
  expect(surfacesOf({})).toEqual(['rock', 'grass', 'snow', 'soil', 'rock']);
  expect(surfacesOf({ ore: 'snow', sand: 'rock' })).toEqual(['rock', 'grass', 'snow', 'rock', 'snow']);
});

test('dispose frees the textures', () => {
  const material = createTerrainMaterial({ materials });
  const dispose = vi.spyOn(Texture.prototype, 'dispose');
  material.dispose();
  expect(new Set(dispose.mock.contexts).size).toBe(4);
  dispose.mockRestore();
});

test.each([
  [undefined, {}, /^world must be/],
  [{ materials }, null, /^options must be/],
  [{ materials }, { surfaces: 'rock' }, /^surfaces must be an object/],
  [{ materials }, { surfaces: { lava: 'rock' } }, /one of sandstone.* but is "lava"/],
  [{ materials }, { surfaces: { ore: 'metal' } }, /^surfaces.ore must be one of rock/],
])('bad input gets a KarstError (%#)', (world, options, message) => {
  expect(() => createTerrainMaterial(world, options)).toThrow(
    expect.objectContaining({ name: 'KarstError', message: expect.stringMatching(message) }),
  );
});
