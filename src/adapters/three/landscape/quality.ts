// The three levels of quality, and how far each one draws.
export const QUALITY_LEVELS = ['low', 'default', 'high'] as const;
export type QualityLevel = (typeof QUALITY_LEVELS)[number];
export type Quality = QualityLevel | 'auto';

/**
 * The view distance in metres, unless the game sets one, and how many voxels the finest ground reaches. Low has at most
 * a quarter of the default's triangles.
 */
export const DISTANCES: Record<QualityLevel, { readonly view: number; readonly detail: number }> = {
  low: { view: 2000, detail: 16 },
  default: { view: 5000, detail: 80 },
  high: { view: 8000, detail: 160 },
};
