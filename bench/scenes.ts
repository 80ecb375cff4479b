// These graphs are frozen, so that figures stay comparable while the built-in terrains change.
import { type Field, field, type Terrain } from 'karst';

const { add, sub, mul, max, abs, curve, select, simplex2, simplex3, warp, y } = field;

export const TEST_NOISE = { wavelength: 96, amplitude: 24, octaves: 5 };
export const testField: Terrain = { density: sub(y, simplex3(TEST_NOISE)) };

function mountainDensity(): Field {
  const bend = (salt: number): Field => simplex2({ wavelength: 1200, amplitude: 140, salt });
  const ridges = simplex2({ wavelength: 3200, amplitude: 300, octaves: 7, gain: 0.44, style: 'ridged', salt: 1 });
  const height = warp(ridges, { x: bend(2), z: bend(3) });
  const cragginess = curve(height, [
    [0, 0.2],
    [300, 1],
  ]);
  const crags = mul(simplex3({ wavelength: 60, amplitude: 8, octaves: 3, gain: 0.45, salt: 4 }), cragginess);
  const sheet = (salt: number): Field => abs(simplex3({ wavelength: 160, amplitude: 40, salt }));
  const caveWidth = curve(sub(height, y), [
    [50, 3],
    [90, -3],
  ]);
  return max(sub(y, add(height, crags)), sub(caveWidth, max(sheet(5), sheet(6))));
}

export const mountainScene: Terrain = {
  density: mountainDensity(),
  material: select(sub(y, 100), 1, select(sub(y, 300), 0, 2)),
};
export const MOUNTAIN_VIEW = { viewDistance: 8192, detailDistance: 128 };
