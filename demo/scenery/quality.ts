// The view distances of the three quality settings.
export type QualityName = 'low' | 'default' | 'high';

export interface Quality {
  readonly name: QualityName;
  /** In metres: the view distance unless the player sets one, and how far the finest ground reaches. */
  readonly distance: number;
  readonly detailDistance: number;
}

/** Low has at most a quarter of the default's triangles and draws. */
export const QUALITIES: Record<QualityName, Quality> = {
  low: { name: 'low', distance: 2000, detailDistance: 16 },
  default: { name: 'default', distance: 5000, detailDistance: 80 },
  high: { name: 'high', distance: 8000, detailDistance: 160 },
};
