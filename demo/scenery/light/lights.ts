// The sun, the ambient light and the head lamp, and an eye that adapts to them.
import { type Camera, Color, DirectionalLight, Group, MathUtils } from 'three/webgpu';
import { AmbientSkyLight } from './ambient-sky-light.js';
import type { FloatNode, FrameUniforms } from './frame-uniforms.js';
import { Lamp } from './lamp.js';
import type { SkyPreset } from './sky-presets.js';

const DARK_EXPOSURE = 2.4;
/** In seconds: the eye takes longer to open than to close. */
const [OPENING, CLOSING] = [1.2, 0.4];
/** The lamp's intensity by day and in the dark. */
const [DAY_LAMP, DARK_LAMP] = [1.5, 8];

export class Lights extends Group {
  private readonly sun: DirectionalLight;
  private readonly ambience: AmbientSkyLight;
  private readonly lamp: Lamp;
  /** From 0 by day to 1 when the eye is used to the dark. */
  private adaptation = 0;

  constructor(
    skyPreset: SkyPreset,
    private readonly uniforms: FrameUniforms,
    sunlight: FloatNode,
  ) {
    super();
    this.sun = new DirectionalLight(new Color(...skyPreset.sunlight), 1);
    this.sun.castShadow = true;
    this.sun.shadow.shadowNode = sunlight;
    this.ambience = new AmbientSkyLight(skyPreset);
    // Made last and so shaded last: what the lights share must not first be computed in the lamp's branch.
    this.lamp = new Lamp(uniforms);
    this.add(this.sun, this.ambience, this.lamp, this.lamp.target);
  }

  get exposure(): number {
    return DARK_EXPOSURE ** this.adaptation;
  }

  /** `daylight` is the share of daylight that reaches the camera. */
  update(camera: Camera, daylight: number, isLampOn: boolean, seconds: number): void {
    const { up, towardSun } = this.uniforms;
    this.uniforms.daylight.value = daylight;
    this.sun.position.copy(towardSun.value);
    this.ambience.aim(camera, up.value, towardSun.value);

    const darkness = 1 - MathUtils.smoothstep(daylight, 0.05, 0.8);
    const pace = darkness > this.adaptation ? OPENING : CLOSING;
    this.adaptation = MathUtils.damp(this.adaptation, darkness, 1 / pace, seconds);
    this.lamp.shine(camera, isLampOn ? MathUtils.lerp(DAY_LAMP, DARK_LAMP, this.adaptation) : 0);
  }

  override dispose(): void {
    for (const light of [this.sun, this.ambience, this.lamp]) light.dispose();
  }
}
