// The per-frame uniforms of the sky and sea shaders. Those work relative to the eye, as world positions are coarse far
// out.
import { renderGroup, uniform } from 'three/tsl';
import { MathUtils, type Node, Quaternion, Vector3 } from 'three/webgpu';
import { type TerrainPreset, upAt } from '../presets.js';
import type { SkyPreset } from './sky-presets.js';

/** The sun has this bearing in every preset. */
export const TOWARD_SUN = new Vector3(0.2, 0.5, 0.85).normalize();
/** In metres. Clouds and waves repeat after this, so the shaders need only the eye's place within one period. */
const PERIOD = 32_768;
/** The sines of the elevations between which a round world's sun stays where it is. */
const [LOWEST_SUN, HIGHEST_SUN] = [0.2, 0.97];
/** In radians a second. */
const SUN_SWING = 0.25;
const NORTH = new Vector3(0, 1, 0);

export type FloatNode = Node<'float'>;
export type Vec3Node = Node<'vec3'>;

/** The nearest size to `metres` that fits the period a whole number of times. */
export const tile = (metres: number): number => PERIOD / Math.round(PERIOD / metres);

const wrap = (along: number): number => along - PERIOD * Math.round(along / PERIOD);

export class FrameUniforms {
  /** The eye's position, measured from the centre of a round world. On a flat one, x and z are wrapped. */
  readonly eye = uniform(new Vector3()).setGroup(renderGroup);
  readonly up = uniform(new Vector3()).setGroup(renderGroup);
  readonly towardSun = uniform(new Vector3()).setGroup(renderGroup);
  readonly seconds = uniform(0).setGroup(renderGroup);
  /** The share of daylight that reaches the eye. */
  readonly daylight = uniform(1).setGroup(renderGroup);
  /** The head lamp's intensity. */
  readonly lamp = uniform(0).setGroup(renderGroup);
  /** Where the sun stands when up is +y, and where it is heading. */
  private readonly home: Vector3;
  private readonly goal = new Vector3();

  constructor(
    private readonly preset: TerrainPreset,
    { sunElevation }: SkyPreset,
  ) {
    const bearing = Math.atan2(TOWARD_SUN.x, TOWARD_SUN.z);
    this.home = new Vector3().setFromSphericalCoords(1, MathUtils.degToRad(90 - sunElevation), bearing);
  }

  update(eye: Vector3, seconds: number): void {
    const { center } = this.preset;
    if (center) this.eye.value.copy(eye).sub(center);
    else this.eye.value.set(wrap(eye.x), eye.y, wrap(eye.z));
    this.up.value.copy(upAt(this.preset, eye));
    if (Number.isFinite(seconds)) this.seconds.value += seconds;
    this.keepDaylight(seconds);
  }

  /** A moving sun makes shadows crawl, so it swings over only when the eye has gone far around the world. */
  private keepDaylight(seconds: number): void {
    const [goal, up, sun] = [this.goal, this.up.value, this.towardSun.value];
    const height = goal.dot(up);
    if (height < LOWEST_SUN || height > HIGHEST_SUN) {
      goal.copy(this.home).applyQuaternion(new Quaternion().setFromUnitVectors(NORTH, up));
    }
    const step = SUN_SWING * seconds;
    if (sun.lengthSq() === 0 || sun.angleTo(goal) <= step) sun.copy(goal);
    else sun.applyQuaternion(new Quaternion().rotateTowards(new Quaternion().setFromUnitVectors(sun, goal), step));
  }
}
