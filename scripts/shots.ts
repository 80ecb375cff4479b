// The pictures of the gallery.
import type { Stage } from '../bench/headless/stage.js';
import type { LandName } from '../demo/scenery/lands.js';
import type { Pose } from '../demo/scenery/pose.js';

export interface Shot {
  readonly name: string;
  readonly land: LandName;
  readonly seed: number;
  readonly pose: Pose;
  /** Digs, stamps or lights a lamp first. */
  prepare?(stage: Stage): Promise<unknown>;
}

const from = (x: number, y: number, z: number, yaw: number, pitch: number): Pose => ({ eye: { x, y, z }, yaw, pitch });

export const SHOTS: readonly Shot[] = [{ name: 'alpine', land: 'alpine', seed: 1, pose: from(800, 320, 290, -25, -5) }];
