// An eye that opens in the dark, and a head lamp that follows it.
import { MathUtils } from 'three';

const DARK_EXPOSURE = 2.4;
/** In seconds: the eye takes longer to open than to close. */
const [OPENING, CLOSING] = [1.2, 0.4];
/** The lamp's intensity by day and in the dark. */
const [DAY_LAMP, DARK_LAMP] = [1.5, 8];

export class Adaptation {
  /** From 0 by day to 1 when the eye is used to the dark. */
  private amount = 0;

  get exposure(): number {
    return DARK_EXPOSURE ** this.amount;
  }

  get lampIntensity(): number {
    return MathUtils.lerp(DAY_LAMP, DARK_LAMP, this.amount);
  }

  /** `light` is the share of a day's light that reaches the camera. */
  update(light: number, seconds: number): void {
    const darkness = 1 - MathUtils.smoothstep(light, 0.05, 0.8);
    this.amount = MathUtils.damp(this.amount, darkness, 1 / (darkness > this.amount ? OPENING : CLOSING), seconds);
  }
}
