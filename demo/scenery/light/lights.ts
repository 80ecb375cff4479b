// The sun, the ambient light and the head lamp, and an eye that adapts to them.
import {
  type Camera,
  Color,
  DirectionalLight,
  Group,
  HemisphereLight,
  MathUtils,
  SpotLight,
  Vector3,
} from 'three/webgpu';
import type { Mood } from './moods.js';
import type { Float, Outlook } from './outlook.js';

const DARK_EXPOSURE = 2.4;
/** In seconds: the eye takes longer to open than to close. */
const [OPENING, CLOSING] = [1.2, 0.4];
/** The lamp's intensity by day and in the dark. */
const [DAY_LAMP, DARK_LAMP] = [1.5, 8];
/** Beside the eye, so that it shows relief. */
const LAMP_PLACE = new Vector3(0.3, 0.25, 0.1);
/** three subtracts the lamp's place from this on the GPU, so it lies far enough off to survive the rounding. */
const LAMP_AIM = new Vector3(0, -6e3, -1e5);

export class Lights extends Group {
  private readonly sun: DirectionalLight;
  // Materials dim hemisphere lights by their occlusion, which they would not do to a directional fill.
  private readonly dome: HemisphereLight;
  private readonly bounce: HemisphereLight;
  // It fades more slowly than a real one, to reach across a hall and yet not glare at arm's length.
  private readonly lamp = new SpotLight(0xfff0dc, 0, 130, 0.85, 1, 1);
  /** From 0 by day to 1 when the eye is used to the dark. */
  private adaptation = 0;

  constructor(
    mood: Mood,
    private readonly outlook: Outlook,
    sunlight: Float,
  ) {
    super();
    this.sun = new DirectionalLight(new Color(...mood.sunlight), 1);
    this.sun.castShadow = true;
    this.sun.shadow.shadowNode = sunlight;
    this.dome = new HemisphereLight(new Color(...mood.skylight), new Color(...mood.groundLight));
    this.bounce = new HemisphereLight(new Color(...mood.bounce), 0x000000);
    this.add(this.sun, this.dome, this.bounce, this.lamp, this.lamp.target);
  }

  get exposure(): number {
    return DARK_EXPOSURE ** this.adaptation;
  }

  /** `daylight` is the share of it that reaches the camera. */
  update(camera: Camera, daylight: number, isLampOn: boolean, seconds: number): void {
    const [up, sun] = [this.outlook.up.value, this.outlook.towardSun.value];
    this.sun.position.copy(sun);
    this.dome.position.copy(up).addScaledVector(sun, 0.25);
    // From one side of straight opposite the sun, or all shaded slopes would face it alike.
    this.bounce.position.crossVectors(up, sun).sub(sun).projectOnPlane(up);

    const darkness = 1 - MathUtils.smoothstep(daylight, 0.05, 0.8);
    const pace = darkness > this.adaptation ? OPENING : CLOSING;
    this.adaptation = MathUtils.damp(this.adaptation, darkness, 1 / pace, seconds);

    // It stays in the scene when off: a change in the set of lights would rebuild every shader.
    this.lamp.intensity = isLampOn ? MathUtils.lerp(DAY_LAMP, DARK_LAMP, this.adaptation) : 0;
    this.outlook.lamp.value = this.lamp.intensity;
    this.lamp.position.copy(LAMP_PLACE).applyMatrix4(camera.matrixWorld);
    this.lamp.target.position.copy(LAMP_AIM).applyMatrix4(camera.matrixWorld);
  }

  override dispose(): void {
    for (const light of [this.sun, this.dome, this.bounce, this.lamp]) light.dispose();
  }
}
