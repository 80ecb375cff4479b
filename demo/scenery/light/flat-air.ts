// The air over a flat world: a sky, and haze that thins with height.
import { mix, vec3 } from 'three/tsl';
import { type Air, sunDisc, sunGlow, transmittance } from './air.js';
import type { CloudPicture } from './cloud-picture.js';
import type { Clouds } from './clouds.js';
import type { Mood } from './moods.js';
import type { Float, Outlook, Triple } from './outlook.js';

export class FlatAir implements Air {
  constructor(
    private readonly mood: Mood,
    private readonly outlook: Outlook,
    private readonly clouds: Clouds,
    private readonly picture: CloudPicture,
  ) {}

  clearSky(direction: Triple): Triple {
    const { mood, outlook } = this;
    const height = direction.y.max(0);
    const thickness = height.mul(-3.2).exp().toVar();
    const blue = mix(vec3(...mood.zenith), vec3(...mood.lowSky), thickness);
    const glow = sunGlow(mood, outlook, direction).mul(thickness.add(0.5));
    return mix(blue, vec3(...mood.horizon), height.mul(-10).exp()).add(glow);
  }

  sky(direction: Triple): Triple {
    const clouds = this.picture.node.toVar();
    const sun = sunDisc(this.mood, this.outlook, direction);
    return this.clearSky(direction).add(sun.mul(clouds.a)).mul(clouds.a).add(clouds.rgb);
  }

  mirroredSky(_point: Triple, direction: Triple): Triple {
    return mix(this.clearSky(direction), vec3(1.1), this.clouds.coverToward(direction).mul(0.7));
  }

  through(color: Triple, direction: Triple, distance: Float, daylight: Float): Triple {
    const { hazeDistance, hazeHeight } = this.mood;
    const { y } = this.outlook.eye;
    // The mean of an exponential density between the ray's ends. Below height 0 it grows no thicker.
    const [from, to] = [y, y.add(direction.y.mul(distance))].map((height) => height.max(0).div(hazeHeight).toVar());
    const climb = to.sub(from).abs().max(0.01).toVar();
    const density = from.min(to).negate().exp().mul(climb.negate().exp().oneMinus()).div(climb);
    const haze = this.clearSky(direction).mul(daylight);
    const left = transmittance(density.mul(distance).div(hazeDistance));
    return color.sub(haze).mul(left).add(haze);
  }
}
