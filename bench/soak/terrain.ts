// The terrain that the soak test edits.
import { field, type Terrain } from 'karst';

const { add, simplex2, simplex3, sub, y } = field;

/** Cheap, so that a run spends its time on edits; and rough enough for overhangs, which a dig can cut loose. */
export const TERRAIN: Terrain = {
  density: add(
    sub(y, simplex2({ wavelength: 900, amplitude: 60, octaves: 3 })),
    simplex3({ wavelength: 28, amplitude: 7 }),
  ),
  material: add(1.5, simplex3({ wavelength: 40, amplitude: 1.4, salt: 1 })),
  materials: [
    { name: 'sand', color: 0xd8c690, hardness: 0.5 },
    { name: 'clay', color: 0xaa7744, hardness: 1 },
    { name: 'granite', color: 0x777777, hardness: 2.5 },
    { name: 'bedrock', color: 0x222222, hardness: Infinity },
  ],
};
