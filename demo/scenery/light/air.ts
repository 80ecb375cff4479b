// What the air of a flat world and that of a round one have in common. Directions are of unit length, in world space.
import { smoothstep, vec3 } from 'three/tsl';
import type { Mood } from './moods.js';
import type { Float, Outlook, Triple } from './outlook.js';

export interface Air {
  /** With no clouds, sun or stars. */
  clearSky(direction: Triple): Triple;
  sky(direction: Triple): Triple;
  /** A cheap and blurred `sky`, as waves at `point` reflect it. */
  mirroredSky(point: Triple, direction: Triple): Triple;
  /** `color` from `distance` metres away. `daylight` is 0 where the air is dark, as in a cave. */
  through(color: Triple, direction: Triple, distance: Float, daylight: Float): Triple;
}

/** Blue is scattered most, so far shade turns blue and far snow a little warm. */
const SCATTERING = vec3(0.68, 0.92, 1.35);

/** The share of each colour that crosses air of this optical depth. */
export const transmittance = (depth: Float): Triple => SCATTERING.mul(depth).negate().exp();

const sunward = ({ towardSun }: Outlook, direction: Triple): Float => direction.dot(towardSun).saturate();

export function sunGlow(mood: Mood, outlook: Outlook, direction: Triple): Triple {
  const near = sunward(outlook, direction).toVar();
  // The wide part has less red, which would turn the blue behind it to lavender.
  return vec3(...mood.glow).mul(vec3(0.14, 0.2, 0.2).mul(near.pow(5)).add(near.pow(60).mul(0.4)));
}

export function sunDisc(mood: Mood, outlook: Outlook, direction: Triple): Triple {
  const angle = direction.sub(outlook.towardSun).length().toVar();
  const disc = smoothstep(0.009, 0.013, angle).oneMinus().mul(8);
  return vec3(...mood.sunlight).mul(disc.add(angle.mul(-42).exp().mul(1.1)));
}
