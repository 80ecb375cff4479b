import { field } from 'karst';
import { createNoise2D, createNoise3D } from 'simplex-noise';
import { describe, expect, test } from 'vitest';
import { describeNoise, seededRandom as shuffling } from '../../src/generate/compiler/noise.js';
import { seededRandom } from '../support/meshes.js';
import { at, openWorld } from '../support/worlds.js';

const STYLES = { fbm: (n) => n, ridged: (n) => 1 - 2 * Math.abs(n), billow: (n) => 2 * Math.abs(n) - 1 };

/** The noise by way of the simplex-noise package, at a position in voxels plus a small offset. */
function peerNoise(node, seed, voxelSize) {
  const solid = node.op === 'simplex3';
  const peer = (solid ? createNoise3D : createNoise2D)(shuffling(seed));
  const unskew = solid ? 1 / 6 : (3 - Math.sqrt(3)) / 6;
  const { octaves } = describeNoise(node, seed, voxelSize);
  const sum = (parts) => parts.reduce((a, b) => a + b);
  return (voxel, offset = [0, 0, 0]) => {
    const [whole, part] = [voxel, offset].map(([x, y, z]) => (solid ? [x, y, z] : [x, z]));
    const values = octaves.map(({ scale, skew, offsets }, octave) => {
      const lattice = whole.map((own, axis) => {
        const fixed = BigInt(scale) * BigInt(own) + BigInt(skew) * BigInt(sum(whole)) + BigInt(offsets[axis]);
        return (Number(BigInt.asUintN(32, fixed)) + scale * part[axis] + skew * sum(part)) / 2 ** 24;
      });
      const n = peer(...lattice.map((own) => own - sum(lattice) * unskew));
      return node.amplitude * node.gain ** octave * STYLES[node.style](n);
    });
    return sum(values);
  };
}

describe.each(['simplex2', 'simplex3'])('%s', (op) => {
  test.each([
    [{ wavelength: 96 }, 1, 200],
    [{ wavelength: 7.3, salt: 5 }, 0.25, 1.5e7],
    [{ wavelength: 900, octaves: 6, gain: 0.4, lacunarity: 2.3, amplitude: -0.5 }, 1, 1.5e7],
    [{ wavelength: 40, octaves: 2, style: 'ridged', amplitude: 0.5 }, 2, 5000],
    [{ wavelength: 40, octaves: 2, style: 'billow', amplitude: 0.5 }, 1, 5000],
  ])('agrees with simplex-noise: %j, voxels of %d m, %d voxels out', async (options, voxelSize, reach) => {
    const node = field[op](options);
    const world = await openWorld(node, { seed: 77, voxelSize });
    const expected = peerNoise(node, 77, voxelSize);
    const random = seededRandom(1);
    let worst = 0;
    for (let i = 0; i < 3000; i++) {
      const voxel = [0, 1, 2].map(() => Math.round((random() * 2 - 1) * reach));
      worst = Math.max(worst, Math.abs(world.densityAt(at(...voxel.map((v) => v * voxelSize))) - expected(voxel)));
    }
    expect(worst).toBeLessThan(1e-5);
  });

  test('a warp moves it exactly, also far out', async () => {
    const node = field[op]({ wavelength: 20, octaves: 2 });
    const world = await openWorld(field.warp(node, { x: 3.25, y: -0.625, z: -7.5 }));
    const expected = peerNoise(node, 0, 1);
    for (let i = 0; i < 500; i++) {
      const voxel = [9e6 + 7 * i, -3 * i, i - 1.2e7];
      expect(Math.abs(world.densityAt(at(...voxel)) - expected(voxel, [3.25, -0.625, -7.5]))).toBeLessThan(1e-5);
    }
  });

  test('its lattice has the wavelength asked for', () => {
    const { octaves } = describeNoise(field[op]({ wavelength: 96, octaves: 3, lacunarity: 3 }), 0, 0.5);
    const skewFactor = op === 'simplex3' ? 1 / 3 : (Math.sqrt(3) - 1) / 2;
    for (const [i, { scale, skew }] of octaves.entries()) {
      expect((0.5 * 2 ** 24) / scale).toBeCloseTo(96 / 3 ** i, 2);
      expect(skew / scale).toBeCloseTo(skewFactor, 4);
    }
  });

  test('seeds and salts give independent noises', async () => {
    const samples = async (seed, salt) => {
      const world = await openWorld(field[op]({ wavelength: 5, salt }), { seed });
      return Array.from({ length: 2000 }, (_, i) => world.densityAt(at(7 * (i % 45), 0, 7 * Math.floor(i / 45))));
    };
    const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
    const base = await samples(1, 0);
    expect(await samples(1, 0)).toEqual(base);
    for (const other of [await samples(2, 0), await samples(1, 1), await samples(1.5, 0)]) {
      expect(Math.abs(dot(base, other)) / dot(base, base)).toBeLessThan(0.1);
    }
  });
});
