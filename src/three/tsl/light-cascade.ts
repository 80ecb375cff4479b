// One grid of daylight, kept around the camera and in step with the edits, as a 3D texture.
import { Data3DTexture, LinearFilter, RedFormat, Vector3 } from 'three';
import { findDaylight } from '../../light/daylight.js';
import { GRID_SIDE, GRID_SLOTS, OUTER_SIDE, type Place, SLOT_ROWS, slotsFrom } from '../../light/grid.js';
import { excerptFor } from '../../lod/excerpt.js';
import { BLOCK_SIDE } from '../../storage/block.js';
import { overlaps, type SampleBox } from '../../storage/octree.js';
import type { Engine } from '../../world/engine.js';
import { runSideJob } from '../side-job.js';

/** In slots: how far the eye may stray from the grid's middle. */
const SLACK = 0.6;
/** In samples: how far from the eye the grid surely holds light. */
export const CASCADE_REACH = GRID_SIDE / 2 - SLACK * BLOCK_SIDE - 2;

const keyOf = ({ x, y, z }: Place): string => `${x} ${y} ${z}`;

export class LightCascade {
  readonly texture = new Data3DTexture(new Uint8Array(GRID_SIDE ** 3).fill(255), GRID_SIDE, GRID_SIDE, GRID_SIDE);
  /** In metres: between samples, and where the texture's first sample lies. */
  readonly spacing: number;
  readonly origin = new Vector3();
  isBusy = false;
  private isStale = true;
  private isLit = false;
  private corner = new Vector3(Infinity, Infinity, Infinity);
  private signs: Uint16Array = new Uint16Array(GRID_SLOTS ** 3 * SLOT_ROWS);
  /** The slots whose signs are good, or will be when the job under way ends. */
  private fresh = new Map<string, Place>();
  /** What the last job was told of the outer grid's light. */
  private outerLight: Uint8Array | null = null;
  private readonly offset = new Vector3();

  constructor(
    private readonly lod: number,
    voxelSize: number,
    private readonly outer?: LightCascade,
  ) {
    this.spacing = voxelSize * 2 ** lod;
    Object.assign(this.texture, { format: RedFormat, minFilter: LinearFilter, magFilter: LinearFilter });
    this.texture.needsUpdate = true;
  }

  get isCurrent(): boolean {
    return !this.isStale && !this.isBusy;
  }

  follow(eye: Vector3): void {
    const { offset, corner } = this;
    offset.copy(eye).divideScalar(this.spacing * BLOCK_SIDE);
    offset.subScalar(GRID_SLOTS / 2);
    if (Math.max(Math.abs(offset.x - corner.x), Math.abs(offset.y - corner.y), Math.abs(offset.z - corner.z)) <= SLACK)
      return;
    this.corner = offset.clone().round();
    this.isStale = true;
  }

  forget(changed: readonly SampleBox[]): void {
    const side = BLOCK_SIDE << this.lod;
    for (const [key, { x, y, z }] of this.fresh) {
      if (!changed.some((box) => overlaps(box, x * side, y * side, z * side, side))) continue;
      this.fresh.delete(key);
      this.isStale = true;
    }
  }

  /** Call it when the outer grid's light may have changed. */
  checkOuter(): void {
    if (this.isStale) return;
    const [now, before] = [this.readOuter(), this.outerLight];
    this.isStale = now !== null && (before === null || now.some((light, i) => light !== before[i]));
  }

  async refresh(engine: Engine): Promise<void> {
    const { corner, lod, signs } = this;
    const slots = slotsFrom(corner);
    const stale = slots.filter((slot) => !this.fresh.has(keyOf(slot)));
    this.fresh = new Map(slots.map((slot) => [keyOf(slot), slot]));
    const readers = stale.map((slot) => ({ ...slot, lod, seams: 0 }));
    const { edits } = excerptFor(readers, engine.surface.edits);
    const outer = this.readOuter();
    [this.isStale, this.isBusy, this.outerLight] = [false, true, outer];
    const order = { lod, corner: slots[0], signs, stale, outer };
    const lit = await runSideJob(engine, (hand) => ({
      onWorker: () => hand.light?.(order, edits),
      here: () => findDaylight(engine.surface.kernel, edits, order),
    }));
    if (lit) {
      [this.signs, this.isLit] = [lit.signs, true];
      this.texture.image.data = lit.light;
      this.texture.needsUpdate = true;
      this.origin.copy(corner).multiplyScalar(this.spacing * BLOCK_SIDE);
    } else {
      // The old light stays until the next move.
      this.fresh.clear();
    }
    this.isBusy = false;
  }

  /** Interpolated, from 0 to 1. Null outside the grid. */
  lightAt(point: Vector3): number | null {
    const place = this.offset.copy(point).sub(this.origin).divideScalar(this.spacing).toArray();
    if (!place.every((along) => along >= 2 && along < GRID_SIDE - 3)) return null;
    const data = this.texture.image.data as Uint8Array;
    let sum = 0;
    for (let corner = 0; corner < 8; corner++) {
      let [index, weight] = [0, 1];
      for (let axis = 2; axis >= 0; axis--) {
        const sample = Math.floor(place[axis]) + ((corner >> axis) & 1);
        index = index * GRID_SIDE + sample;
        weight *= 1 - Math.abs(place[axis] - sample);
      }
      sum += weight * data[index];
    }
    return sum / 255;
  }

  /** Null until the outer grid lies around this one. */
  private readOuter(): Uint8Array | null {
    const { outer } = this;
    if (!outer?.isLit) return null;
    const start = this.corner.clone().multiplyScalar(this.spacing * BLOCK_SIDE);
    start.sub(outer.origin).divideScalar(outer.spacing).round();
    if (!start.toArray().every((along) => along >= 2 && along + OUTER_SIDE <= GRID_SIDE - 2)) return null;
    const [data, light] = [outer.texture.image.data as Uint8Array, new Uint8Array(OUTER_SIDE ** 3)];
    for (let z = 0, to = 0; z < OUTER_SIDE; z++) {
      for (let y = 0; y < OUTER_SIDE; y++) {
        const row = start.x + GRID_SIDE * (start.y + y + GRID_SIDE * (start.z + z));
        for (let x = 0; x < OUTER_SIDE; x++) light[to++] = data[row + x];
      }
    }
    return light;
  }
}
