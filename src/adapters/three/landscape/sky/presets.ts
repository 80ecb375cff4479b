// The skies that a terrain can name. Colours are linear, and 1 is about as bright as sunlit snow.
import { checkMembers, checkNotNegative, invalid } from '../../../../base/check.js';
import type { SkyName } from '../../../../generate/field/look.js';

export type Rgb = readonly [red: number, green: number, blue: number];

/** The colours of a sky by day, in linear RGB. */
export interface SkyColors {
  /** What falls on a surface that faces the sun, the sky, the ground, and the sunlit slopes opposite the sun. */
  readonly sunlight: Rgb;
  readonly skylight: Rgb;
  readonly groundLight: Rgb;
  readonly bounce: Rgb;
  /** The clear sky, and what is added to it around the sun. */
  readonly zenith: Rgb;
  readonly lowSky: Rgb;
  readonly horizon: Rgb;
  readonly glow: Rgb;
}

export const COLOR_NAMES = [
  'sunlight',
  'skylight',
  'groundLight',
  'bounce',
  'zenith',
  'lowSky',
  'horizon',
  'glow',
] as const;

export interface SkyPreset extends SkyColors {
  /** The hour and the share of clouds at which the sky has these colours. */
  readonly timeOfDay: number;
  readonly cloudiness: number;
  /** In metres: at height 0 the air hides 63% of what is `hazeDistance` away, and it thins by 63% each `hazeHeight`. */
  readonly hazeDistance: number;
  readonly hazeHeight: number;
}

/** In metres. The air of a round world is made for this radius, and scaled to fit any other. */
export const PLANET_RADIUS = 500;

export const SKY_PRESETS: Record<SkyName, SkyPreset> = {
  temperate: {
    timeOfDay: 16,
    sunlight: [5.9, 4.95, 3.7],
    skylight: [0.62, 0.82, 1.22],
    groundLight: [0.32, 0.34, 0.22],
    bounce: [0.42, 0.39, 0.32],
    zenith: [0.05, 0.14, 0.42],
    lowSky: [0.2, 0.39, 0.72],
    horizon: [0.5, 0.62, 0.8],
    glow: [0.9, 0.72, 0.45],
    hazeDistance: 6500,
    hazeHeight: 700,
    cloudiness: 0.36,
  },
  desert: {
    timeOfDay: 16.7,
    sunlight: [6.4, 4.4, 2.5],
    skylight: [0.5, 0.68, 1.1],
    groundLight: [0.6, 0.36, 0.2],
    bounce: [0.62, 0.39, 0.24],
    zenith: [0.05, 0.14, 0.36],
    lowSky: [0.22, 0.4, 0.6],
    horizon: [0.8, 0.66, 0.55],
    glow: [1.6, 0.9, 0.35],
    hazeDistance: 10_000,
    hazeHeight: 600,
    cloudiness: 0.26,
  },
  tropical: {
    timeOfDay: 14.5,
    sunlight: [4.1, 3.65, 2.9],
    skylight: [0.56, 0.76, 1.1],
    groundLight: [0.46, 0.56, 0.5],
    bounce: [0.4, 0.41, 0.35],
    zenith: [0.04, 0.17, 0.52],
    lowSky: [0.17, 0.44, 0.82],
    horizon: [0.5, 0.72, 0.95],
    glow: [0.7, 0.62, 0.45],
    hazeDistance: 7000,
    hazeHeight: 600,
    cloudiness: 0.34,
  },
  thin: {
    timeOfDay: 15,
    sunlight: [4.5, 3.9, 3.1],
    skylight: [0.6, 0.8, 1.2],
    groundLight: [0.28, 0.33, 0.27],
    bounce: [0.32, 0.32, 0.33],
    zenith: [0.04, 0.15, 0.52],
    lowSky: [0.17, 0.39, 0.82],
    horizon: [0.42, 0.68, 1.05],
    glow: [0.8, 0.62, 0.4],
    hazeDistance: 2400,
    hazeHeight: 40,
    cloudiness: 0.36,
  },
};

export function changeColors(preset: SkyPreset, changes: Partial<SkyColors>): SkyPreset {
  checkMembers(changes, 'sky', COLOR_NAMES);
  const colors = COLOR_NAMES.map((name) => {
    const { [name]: color = preset[name] } = changes;
    if (!Array.isArray(color) || color.length !== 3)
      throw invalid(`sky.${name}`, 'a list of red, green and blue', color);
    return [name, Array.from(color, (part, i) => checkNotNegative(part, `sky.${name}[${i}]`))];
  });
  return { ...preset, ...Object.fromEntries(colors) };
}
