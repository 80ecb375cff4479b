// One grid of daylight, kept around the camera and in step with the edits, as a 3D texture.
import { transfer } from 'comlink';
import { Data3DTexture, LinearFilter, RedFormat, Vector3 } from 'three';
import {
  eachSlot,
  GRID_SIDE,
  GRID_SLOTS,
  type LitGrid,
  OUTER_SIDE,
  SAMPLES,
  SLOT_ROWS,
  slotIndex,
} from '../../../features/daylight/grid.js';
import { daylightJob } from '../../../features/daylight/propagation.js';
import { excerptFor } from '../../../terrain/lod/readers.js';
import type { Slot } from '../../../terrain/lod/slots.js';
import { BLOCK_SIDE } from '../../../volume/block.js';
import { overlaps, type SampleBox } from '../../../volume/sample-box.js';
import type { ExtensionHost } from '../../../world/extension.js';

/** In slots: how far the eye may stray from the grid's middle. */
const SLACK = 0.6;
/** In samples: how far from the eye the grid surely holds light. */
export const CASCADE_REACH = GRID_SIDE / 2 - SLACK * BLOCK_SIDE - 2;

const createGrid = (): LitGrid => ({
  signs: new Uint16Array(GRID_SLOTS ** 3 * SLOT_ROWS),
  light: new Uint8Array(SAMPLES).fill(255),
});

const offset = new Vector3();

export class LightCascade {
  private shown = createGrid();
  /** The two take turns: new buffers for each job would set off the game's major garbage collections. */
  private spare: LitGrid | null = null;
  readonly texture = new Data3DTexture(this.shown.light, GRID_SIDE, GRID_SIDE, GRID_SIDE);
  /** In metres: between samples, and where the texture's first sample lies. */
  readonly spacing: number;
  readonly origin = new Vector3();
  isBusy = false;
  private isStale = true;
  private isLit = false;
  private readonly corner = new Vector3(Infinity, Infinity, Infinity);
  /** By `slotIndex`: the slots whose signs are good, or will be when the job under way ends. */
  private readonly fresh = Array<Slot | null>(GRID_SLOTS ** 3).fill(null);
  /** The outer grid's light over this one, as the last job was told it, if it was. */
  private readonly outerLight = new Uint8Array(OUTER_SIDE ** 3);
  private hasOuterLight = false;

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
    const { corner } = this;
    offset.copy(eye).divideScalar(this.spacing * BLOCK_SIDE);
    offset.subScalar(GRID_SLOTS / 2);
    if (Math.max(Math.abs(offset.x - corner.x), Math.abs(offset.y - corner.y), Math.abs(offset.z - corner.z)) <= SLACK)
      return;
    corner.copy(offset).round();
    this.isStale = true;
  }

  forget(changed: readonly SampleBox[]): void {
    const { fresh } = this;
    const side = BLOCK_SIDE << this.lod;
    for (const box of changed) {
      for (let i = 0; i < fresh.length; i++) {
        const slot = fresh[i];
        if (!slot || !overlaps(box, slot.x * side, slot.y * side, slot.z * side, side)) continue;
        fresh[i] = null;
        this.isStale = true;
      }
    }
  }

  /** Call it between jobs, when the outer grid's light may have changed. */
  checkOuter(): void {
    this.isStale ||= this.readOuter();
  }

  async refresh(host: ExtensionHost): Promise<void> {
    const { lod } = this;
    const corner = { x: this.corner.x, y: this.corner.y, z: this.corner.z };
    const stale = this.takeStale();
    const { edits } = excerptFor(stale, host.surface.edits);
    this.readOuter();
    const outer = this.hasOuterLight ? this.outerLight : null;
    [this.isStale, this.isBusy] = [false, true];
    const lit = await host.runJob(daylightJob, () => {
      // A worker that dies takes the grid with it.
      const grid = this.spare ?? createGrid();
      this.spare = null;
      grid.signs.set(this.shown.signs);
      const order = { lod, corner, grid, stale, outer };
      return transfer({ order, edits }, [grid.signs.buffer, grid.light.buffer]);
    });
    if (lit) {
      [this.spare, this.shown, this.isLit] = [this.shown, lit, true];
      this.texture.image.data = lit.light;
      this.texture.needsUpdate = true;
      this.origin.copy(corner).multiplyScalar(this.spacing * BLOCK_SIDE);
    } else {
      // The old light stays until the next move.
      this.fresh.fill(null);
    }
    this.isBusy = false;
  }

  /** Interpolated, from 0 to 1. Null outside the grid. */
  lightAt(point: Vector3): number | null {
    const { x, y, z } = offset.copy(point).sub(this.origin).divideScalar(this.spacing);
    if (Math.min(x, y, z) < 2 || Math.max(x, y, z) >= GRID_SIDE - 3) return null;
    let sum = 0;
    for (let corner = 0; corner < 8; corner++) {
      const atX = Math.floor(x) + (corner & 1);
      const atY = Math.floor(y) + ((corner >> 1) & 1);
      const atZ = Math.floor(z) + (corner >> 2);
      const weight = (1 - Math.abs(z - atZ)) * (1 - Math.abs(y - atY)) * (1 - Math.abs(x - atX));
      sum += weight * this.shown.light[atX + GRID_SIDE * (atY + GRID_SIDE * atZ)];
    }
    return sum / 255;
  }

  /** Lists the slots that are not fresh, which they then count as. */
  private takeStale(): Slot[] {
    const { fresh, lod } = this;
    const stale: Slot[] = [];
    eachSlot(this.corner, (x, y, z) => {
      const index = slotIndex(x, y, z);
      const held = fresh[index];
      if (held?.x === x && held.y === y && held.z === z) return;
      fresh[index] = { x, y, z, lod, seams: 0 };
      stale.push(fresh[index]);
    });
    return stale;
  }

  /** Brings `outerLight` up to date, and says whether that brought news. None until the outer grid lies around this one. */
  private readOuter(): boolean {
    const { outer, outerLight } = this;
    let isNew = !this.hasOuterLight;
    this.hasOuterLight = false;
    if (!outer?.isLit) return false;
    offset.copy(this.corner).multiplyScalar(this.spacing * BLOCK_SIDE);
    const { x, y, z } = offset.sub(outer.origin).divideScalar(outer.spacing).round();
    if (Math.min(x, y, z) < 2 || Math.max(x, y, z) + OUTER_SIDE > GRID_SIDE - 2) return false;
    const { light } = outer.shown;
    for (let row = 0, to = 0; row < OUTER_SIDE ** 2; row++) {
      const first = x + GRID_SIDE * (y + (row % OUTER_SIDE) + GRID_SIDE * (z + Math.floor(row / OUTER_SIDE)));
      for (let from = first; from < first + OUTER_SIDE; from++, to++) {
        isNew ||= outerLight[to] !== light[from];
        outerLight[to] = light[from];
      }
    }
    this.hasOuterLight = true;
    return isNew;
  }
}
