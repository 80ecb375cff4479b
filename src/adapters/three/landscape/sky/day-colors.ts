// The colours of a sky through the day, at dusk and by night, and under clouds.
import { MathUtils, Vector3 } from 'three';
import { COLOR_NAMES, type Rgb, type SkyColors, type SkyPreset } from './presets.js';
import { elevationAt } from './sun-path.js';

const { radToDeg, smoothstep } = MathUtils;

/** With the sun on the horizon. Its own light is that of the day, reddened. */
const DUSK: Omit<SkyColors, 'sunlight'> = {
  skylight: [0.36, 0.37, 0.6],
  groundLight: [0.12, 0.1, 0.09],
  bounce: [0.24, 0.16, 0.14],
  zenith: [0.025, 0.05, 0.16],
  lowSky: [0.15, 0.17, 0.32],
  horizon: [0.52, 0.33, 0.27],
  glow: [3, 0.85, 0.16],
};
/** Under a full moon, which takes the sun's place. It is far brighter than life, so that a game can be played. */
const NIGHT: SkyColors = {
  sunlight: [0.2, 0.29, 0.56],
  skylight: [0.07, 0.1, 0.25],
  groundLight: [0.015, 0.02, 0.04],
  bounce: [0.015, 0.02, 0.04],
  zenith: [0.003, 0.007, 0.022],
  lowSky: [0.008, 0.018, 0.046],
  horizon: [0.02, 0.034, 0.07],
  glow: [0.03, 0.045, 0.08],
};
/** In degrees of the sun's elevation: where the day starts to turn to dusk, and where the night is complete. */
const [LOW_SUN, DARK] = [20, -14];
/** In degrees: the sun gives way to the moon here, while neither shines. */
const MOONRISE = -7;
/** The optical depth of the air straight up. */
const AIR = new Vector3(0.045, 0.1, 0.2);
/** Between these shares of clouds the sun is lost and the sky turns grey. */
const OVERCAST = [0.55, 1] as const;
const LUMINANCE = new Vector3(0.2126, 0.7152, 0.0722);
/** Under clouds, this share of the lost sunlight comes from the whole sky. */
const DIFFUSED = 0.13;

const other = new Vector3();
const from = (color: Rgb): Vector3 => other.fromArray(color);
/** The air along the sun's rays, as a multiple of that straight up. */
const airMass = (elevation: number): number => 1 / (Math.sin(Math.max(elevation, 0)) + 0.07);

export class DayColors {
  readonly colors = Object.fromEntries(COLOR_NAMES.map((name) => [name, new Vector3()])) as Record<
    keyof SkyColors,
    Vector3
  >;
  /** True while `sunlight` is the moon's, which stands opposite the sun. */
  isMoonlit = false;
  /** From 0 by day to 1 in the night. */
  night = 0;
  /** The light of the sky, as a share of that at the sky's own hour. */
  brightness = 1;

  constructor(private readonly preset: SkyPreset) {}

  /** `elevation` is the sun's, in radians. */
  update(elevation: number, cloudiness: number): void {
    const { colors, preset } = this;
    const degrees = radToDeg(elevation);
    const dusk = (1 - smoothstep(degrees, -2, LOW_SUN)) ** 1.5;
    this.night = 1 - smoothstep(degrees, DARK, 0);
    this.isMoonlit = degrees < MOONRISE;
    for (const name of COLOR_NAMES) {
      if (name !== 'sunlight')
        colors[name].fromArray(preset[name]).lerp(from(DUSK[name]), dusk).lerp(from(NIGHT[name]), this.night);
    }
    if (this.isMoonlit) {
      colors.glow.fromArray(NIGHT.glow);
      colors.sunlight.fromArray(NIGHT.sunlight).multiplyScalar(1 - smoothstep(degrees, DARK, MOONRISE));
    } else {
      const extraAir = airMass(elevation) - airMass(elevationAt(preset.timeOfDay));
      const [red, green, blue] = other.copy(AIR).multiplyScalar(-extraAir);
      colors.sunlight.set(Math.exp(red), Math.exp(green), Math.exp(blue)).multiply(from(preset.sunlight));
      // Level ground takes more of a high sun, and an eye would close against it.
      const glare = Math.max(Math.sin(elevation) / Math.sin(elevationAt(preset.timeOfDay)), 1);
      colors.sunlight.multiplyScalar(smoothstep(degrees, -1, 3) / glare ** 0.6);
    }
    // The glow changes sides with the light, so it must be gone by then.
    colors.glow.multiplyScalar(smoothstep(Math.abs(degrees - MOONRISE), 0, 6));
    this.cloudOver(smoothstep(cloudiness, ...OVERCAST));
    this.brightness = Math.min(colors.skylight.dot(LUMINANCE) / (from(preset.skylight).dot(LUMINANCE) || 1), 1);
  }

  private cloudOver(share: number): void {
    const { colors } = this;
    const greyOf = (color: Vector3): Vector3 => other.setScalar(color.dot(LUMINANCE));
    colors.skylight.addScaledVector(greyOf(colors.sunlight), DIFFUSED * share);
    for (const color of [colors.sunlight, colors.glow, colors.bounce]) color.multiplyScalar(1 - 0.88 * share);
    for (const color of [colors.skylight, colors.lowSky, colors.horizon]) color.lerp(greyOf(color), 0.8 * share);
    colors.zenith.lerp(colors.lowSky, share);
  }
}
