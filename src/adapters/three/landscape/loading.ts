// Tells when a landscape is filling in, at the start or after the camera has jumped. Far shadows must then keep up.
import { Vector3 } from 'three';
import type { World } from '../../../world/types.js';

/** In metres, from one frame to the next. */
const JUMP = 200;
/** The most frames that loading goes on after the world has made its chunks. A moving camera always has more to show. */
const LAST_FRAMES = 180;

export class Loading {
  private framesLeft = 0;
  private readonly lastEye = new Vector3(Infinity);
  /** The jumps whose chunks the world has yet to make. */
  private jumps = 0;

  constructor(private readonly world: World) {}

  get isActive(): boolean {
    return this.framesLeft > 0;
  }

  /** Call it after the viewer has moved. `isPending` says whether the landscape has more to show. */
  update(eye: Vector3, isPending: boolean): void {
    if (eye.distanceTo(this.lastEye) > JUMP) {
      const arrive = (): number => this.jumps--;
      this.jumps++;
      this.world.idle().then(arrive, arrive);
    }
    this.lastEye.copy(eye);
    this.framesLeft = this.jumps > 0 ? LAST_FRAMES : isPending ? Math.max(this.framesLeft - 1, 0) : 0;
  }
}
