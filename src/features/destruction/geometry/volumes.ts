import type { PieceShape } from './types.js';

/** Cubic metres, by material index. */
export type Volumes = Record<number, number>;

/** Less than one of its own voxels: not worth a body. */
export const isCrumb = ({ volume, model, scale }: PieceShape): boolean => volume < (model.voxelSize * scale) ** 3;

/** By a landing. The halves of anything smaller would be mostly rounded edges. */
export const isBreakable = ({ volume, model, scale }: PieceShape): boolean =>
  volume >= 64 * (model.voxelSize * scale) ** 3;

export function addVolumes(total: Volumes, volumes: Volumes): void {
  for (const [key, volume] of Object.entries(volumes)) {
    const material = Number(key);
    total[material] = (total[material] ?? 0) + volume;
  }
}

export const mainMaterial = (volumes: Volumes): number =>
  Number(Object.entries(volumes).reduce((most, next) => (next[1] > most[1] ? next : most), ['0', 0])[0]);
