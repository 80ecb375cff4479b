// The qualities that the player can choose.
import type { Landscape } from 'karst/landscape';

export type QualityName = Landscape['quality'];

export const QUALITIES: readonly QualityName[] = ['auto', 'low', 'default', 'high'];
