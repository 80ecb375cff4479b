// Seeded random choices for one step of the soak test.
import type { Quat, Vec3 } from 'karst';
import { seededRandom } from '../../test/support/meshes.js';

export class StepRandom {
  private readonly random: () => number;

  /** Each step has its own sequence, so that a choice that depends on timing does not change later steps. */
  constructor(seed: number, step: number) {
    this.random = seededRandom((seededRandom(seed)() * 2 ** 32) ^ Math.imul(step, 0x2c1b3c6d));
  }

  between(low: number, high: number): number {
    return low + (high - low) * this.random();
  }

  chance(share: number): boolean {
    return this.random() < share;
  }

  pick<Choice>(choices: readonly Choice[]): Choice {
    return choices[Math.floor(this.between(0, choices.length))];
  }

  maybe<Options>(options: Options, share = 0.5): Options | undefined {
    return this.chance(share) ? options : undefined;
  }

  near({ x, y, z }: Vec3, reach: number): Vec3 {
    const shift = (): number => this.between(-reach, reach);
    return { x: x + shift(), y: y + shift(), z: z + shift() };
  }

  direction(): Vec3 {
    return this.near({ x: 0, y: 0, z: 0 }, 1);
  }

  rotation(): Quat {
    return { ...this.direction(), w: this.between(0.1, 1) };
  }
}
