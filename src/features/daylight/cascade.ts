// One grid of daylight, which follows the eye and is kept in step with the edits.
import { MutableVec3 } from '../../base/maths/mutable-vector.js';
import type { Vec3 } from '../../base/maths/vector.js';
import { transfer } from '../../base/threads/messages.js';
import type { Slot } from '../../terrain/lod/slots.js';
import { BLOCK_SIDE } from '../../volume/block.js';
import type { PackedTree } from '../../volume/packed-tree.js';
import { overlaps, type SampleBox } from '../../volume/sample-box.js';
import type { ExtensionHost } from '../../world/extension.js';
import { atlasRow } from './atlas.js';
import workerScript from './daylight-worker.ts?inline-worker';
import {
  buffersOf,
  eachSlot,
  GRID_SIDE,
  GRID_SLOTS,
  type LightGrid,
  OUTER_SIDE,
  SAMPLES,
  SLOT_ROWS,
  slotIndex,
} from './grid.js';
import { daylightJob } from './propagation.js';

/** In slots: how far the eye may stray from the grid's middle. */
const MAX_DRIFT = 0.6;
/** In samples: how far from the eye the grid surely holds light. */
export const CASCADE_REACH = GRID_SIDE / 2 - MAX_DRIFT * BLOCK_SIDE - 2;

const createGrid = (): LightGrid => ({
  signs: new Uint16Array(GRID_SLOTS ** 3 * SLOT_ROWS),
  atlas: new Uint8Array(2 * SAMPLES).fill(255),
});

const HALF_GRID = new MutableVec3().set(1, 1, 1).multiplyScalar(GRID_SLOTS / 2);
const offset = new MutableVec3();

export class LightCascade {
  private shown = createGrid();
  /** The buffers for the next job. New ones for each job would set off major garbage collections in the game. */
  private spare: LightGrid | null = null;
  /** Called when a job has replaced `atlas` and `origin`. */
  onChange: (() => void) | null = null;
  /** The distance between samples, in metres. */
  readonly spacing: number;
  /** The position of the first sample, in metres. */
  readonly origin = new MutableVec3();
  private isBusy = false;
  private isStale = true;
  private isLit = false;
  /** The lowest slot of the grid that the next job will light. */
  private readonly corner = new MutableVec3().set(Infinity, Infinity, Infinity);
  /** By `slotIndex`: the slots whose signs are good, or will be when the job under way ends. */
  private readonly validSlots = Array<Slot | null>(GRID_SLOTS ** 3).fill(null);
  /** The outer grid's light over this grid, as last read. It is valid only if `hasOuterLight` is set. */
  private readonly outerLight = new Uint8Array(OUTER_SIDE ** 3);
  private hasOuterLight = false;

  constructor(
    private readonly lod: number,
    voxelSize: number,
    private readonly outer?: LightCascade,
  ) {
    this.spacing = voxelSize * 2 ** lod;
  }

  /** As in `LightGrid`. The array goes back to a worker after the next `onChange`. */
  get atlas(): Uint8Array<ArrayBuffer> {
    return this.shown.atlas;
  }

  get isCurrent(): boolean {
    return !this.isStale && !this.isBusy;
  }

  follow(eye: Vec3): void {
    const { corner } = this;
    offset
      .copy(eye)
      .divideScalar(this.spacing * BLOCK_SIDE)
      .sub(HALF_GRID);
    if (
      Math.max(Math.abs(offset.x - corner.x), Math.abs(offset.y - corner.y), Math.abs(offset.z - corner.z)) <= MAX_DRIFT
    )
      return;
    corner.copy(offset).round();
    this.isStale = true;
  }

  invalidate(changed: readonly SampleBox[]): void {
    const { validSlots } = this;
    const side = BLOCK_SIDE << this.lod;
    for (const box of changed) {
      for (let i = 0; i < validSlots.length; i++) {
        const slot = validSlots[i];
        if (!slot || !overlaps(box, slot.x * side, slot.y * side, slot.z * side, side)) continue;
        validSlots[i] = null;
        this.isStale = true;
      }
    }
  }

  /** Marks the grid out of date if the outer grid's light has changed. Call this between jobs. */
  checkOuter(): void {
    this.isStale ||= this.readOuter();
  }

  async refresh(host: ExtensionHost): Promise<void> {
    const { lod } = this;
    const corner = { x: this.corner.x, y: this.corner.y, z: this.corner.z };
    const stale = this.takeStale();
    this.readOuter();
    const outer = this.hasOuterLight ? this.outerLight : null;
    [this.isStale, this.isBusy] = [false, true];
    const light = (edits: PackedTree): Promise<LightGrid | null> =>
      host.runJob(daylightJob, workerScript, () => {
        // A worker that dies takes the grid with it.
        const grid = this.spare ?? createGrid();
        this.spare = null;
        grid.signs.set(this.shown.signs);
        const request = { lod, corner, grid, stale, outer };
        return transfer({ request, edits }, buffersOf(grid));
      });
    const lit = await host.withEditsFor(stale, light).catch(host.reportError);
    if (lit) {
      [this.spare, this.shown, this.isLit] = [this.shown, lit, true];
      this.origin.copy(corner).multiplyScalar(this.spacing * BLOCK_SIDE);
      this.onChange?.();
    } else {
      // The old light stays until the next move.
      this.validSlots.fill(null);
    }
    this.isBusy = false;
  }

  /** The interpolated light at a point, from 0 to 1, or null outside the grid. */
  lightAt(point: Vec3): number | null {
    const { x, y, z } = offset.copy(point).sub(this.origin).divideScalar(this.spacing);
    if (Math.min(x, y, z) < 2 || Math.max(x, y, z) >= GRID_SIDE - 3) return null;
    let sum = 0;
    for (let corner = 0; corner < 8; corner++) {
      const atX = Math.floor(x) + (corner & 1);
      const atY = Math.floor(y) + ((corner >> 1) & 1);
      const atZ = Math.floor(z) + (corner >> 2);
      const weight = (1 - Math.abs(z - atZ)) * (1 - Math.abs(y - atY)) * (1 - Math.abs(x - atX));
      sum += weight * this.shown.atlas[atlasRow(atY, atZ) + 2 * atX];
    }
    return sum / 255;
  }

  /** Lists the slots whose signs the next job must read, and marks them as valid. */
  private takeStale(): Slot[] {
    const { validSlots, lod } = this;
    const stale: Slot[] = [];
    eachSlot(this.corner, (x, y, z) => {
      const index = slotIndex(x, y, z);
      const held = validSlots[index];
      if (held?.x === x && held.y === y && held.z === z) return;
      validSlots[index] = { x, y, z, lod, seams: 0 };
      stale.push(validSlots[index]);
    });
    return stale;
  }

  /** Updates `outerLight`, and returns whether it changed. There is none until the outer grid surrounds this one. */
  private readOuter(): boolean {
    const { outer, outerLight } = this;
    let isNew = !this.hasOuterLight;
    this.hasOuterLight = false;
    if (!outer?.isLit) return false;
    offset.copy(this.corner).multiplyScalar(this.spacing * BLOCK_SIDE);
    const { x, y, z } = offset.sub(outer.origin).divideScalar(outer.spacing).round();
    if (Math.min(x, y, z) < 2 || Math.max(x, y, z) + OUTER_SIDE > GRID_SIDE - 2) return false;
    const { atlas } = outer.shown;
    for (let row = 0, to = 0; row < OUTER_SIDE ** 2; row++) {
      const first = atlasRow(y + (row % OUTER_SIDE), z + Math.floor(row / OUTER_SIDE)) + 2 * x;
      for (let from = first; from < first + 2 * OUTER_SIDE; from += 2, to++) {
        isNew ||= outerLight[to] !== atlas[from];
        outerLight[to] = atlas[from];
      }
    }
    this.hasOuterLight = true;
    return isNew;
  }
}
