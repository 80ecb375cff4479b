// What grows where, in each terrain preset.
import { type Field, field } from 'karst';
import type { ScatterRules, scatterLayers } from 'karst/three';
import type { PresetName } from '../presets.js';

export type FloraKind = keyof typeof scatterLayers;
export type FloraRole = 'forest' | 'grove' | 'copses' | 'bushes' | 'boulders' | 'stones' | 'turf' | 'flowers';

interface Habitat {
  readonly kind: FloraKind;
  readonly role: FloraRole;
  readonly rules: Partial<ScatterRules>;
}

const { add, sub, mul, min, max, simplex3, sphere, x, y, z, sqrt } = field;

const ORIGIN = { x: 0, y: 0, z: 0 };
const GRASS = ['grass'];
const STRATA = ['sandstone', 'red sandstone', 'shale', 'limestone'];

/** Over 1 in the patches and under 0 between them. The higher `bias`, the more ground they have. */
const patches = (wavelength: number, bias: number, salt: number, sharpness = 7): Field =>
  mul(add(simplex3({ wavelength, octaves: 3, salt }), bias), sharpness);

/** Zero at `from`, and one at `to`. */
const slide = (value: Field, from: number, to: number): Field => mul(sub(value, from), 1 / (to - from));

/** Keeps the view from the start open. */
const glade = (radius: number): Field => slide(sqrt(add(mul(x, x), mul(z, z))), radius, 1.6 * radius);

const meadow: Habitat[] = [
  { kind: 'grass', role: 'turf', rules: { materials: GRASS } },
  { kind: 'flowers', role: 'flowers', rules: { materials: GRASS } },
];

const rocks = (rules: Partial<ScatterRules>, stones: Partial<ScatterRules> = {}): Habitat[] => [
  { kind: 'rocks', role: 'boulders', rules },
  {
    kind: 'rocks',
    role: 'stones',
    rules: { ...rules, density: 0.08, scale: [0.06, 0.34], cover: patches(30, 0, 41, 3), ...stones },
  },
];

const alpineWoods = min(add(patches(560, 0.02, 30), slide(y, 40, 110)), slide(y, 400, 290), glade(45));
/** Every floating rock has its trees. */
const islandWoods = max(patches(240, 0.25, 31), min(slide(y, 90, 150), 0.6));
const altitude = sphere({ center: ORIGIN, radius: 500 });
const planetWoods = min(max(patches(170, 0.08, 32), 0.06), glade(16));

export const HABITATS: Record<PresetName, readonly Habitat[]> = {
  alpine: [
    {
      kind: 'conifers',
      role: 'forest',
      rules: { materials: GRASS, slope: [0, 42], height: [-60, 400], cover: max(alpineWoods, min(0.012, glade(20))) },
    },
    {
      kind: 'broadleaves',
      role: 'copses',
      rules: {
        materials: GRASS,
        density: 0.003,
        height: [-60, 110],
        cover: min(patches(210, -0.25, 33), slide(y, 110, 50), glade(45)),
      },
    },
    ...rocks({ materials: ['grass', 'scree', 'rock', 'soil'] }),
    ...meadow,
  ],
  canyon: [
    { kind: 'shrubs', role: 'grove', rules: { materials: ['sand', ...STRATA], density: 0.009 } },
    {
      kind: 'broadleaves',
      role: 'copses',
      rules: {
        materials: ['sand', 'limestone', 'sandstone'],
        density: 0.002,
        slope: [0, 18],
        scale: [0.3, 0.65],
        cover: min(patches(260, -0.15, 34, 3), glade(25)),
        colors: [0xb9c4b4, 0xffe9b4],
      },
    },
    ...rocks({ materials: ['sand', ...STRATA], colors: [0x96614a, 0xb08562] }),
    {
      kind: 'grass',
      role: 'turf',
      rules: {
        materials: ['sand'],
        density: 0.25,
        cover: patches(40, 0, 35, 3),
        groundColor: false,
        colors: [0xb9a070, 0xe0bb80],
      },
    },
  ],
  islands: [
    {
      kind: 'broadleaves',
      role: 'forest',
      rules: {
        materials: GRASS,
        density: 0.013,
        slope: [0, 60],
        height: [5, 340],
        cover: min(islandWoods, slide(y, 5, 9)),
      },
    },
    {
      kind: 'palms',
      role: 'grove',
      rules: { materials: ['grass', 'sand'], height: [1.8, 9], cover: min(patches(130, 0.2, 36), glade(8)) },
    },
    {
      kind: 'shrubs',
      role: 'bushes',
      rules: { materials: GRASS, density: 0.012, slope: [0, 45], scale: [0.7, 1.9], colors: [0x78b478, 0xaacd78] },
    },
    ...rocks({ height: [-4, Infinity], density: 0.0015 }, { density: 0.03 }),
    ...meadow,
  ],
  planet: [
    {
      kind: 'conifers',
      role: 'forest',
      rules: {
        materials: ['grass', 'snow'],
        height: [503, 550],
        scale: [0.45, 1],
        density: 0.022,
        cover: min(planetWoods, max(slide(altitude, 7, 14), slide(field.abs(z), 230, 300))),
      },
    },
    {
      kind: 'broadleaves',
      role: 'grove',
      rules: {
        materials: GRASS,
        height: [503, 514],
        scale: [0.55, 1.05],
        cover: min(planetWoods, slide(field.abs(z), 300, 230)),
      },
    },
    {
      kind: 'palms',
      role: 'copses',
      rules: {
        materials: ['sand'],
        height: [501.2, 504],
        density: 0.004,
        scale: [0.55, 1],
        cover: min(patches(130, 0, 36), slide(field.abs(z), 240, 160)),
      },
    },
    ...rocks({ height: [497, Infinity], density: 0.0025 }, { density: 0.05 }),
    ...meadow,
  ],
};
