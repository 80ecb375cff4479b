import { BLOCK_SHIFT } from '../../volume/block.js';
import { overlaps, type SampleBox, sampleCount } from '../../volume/sample-box.js';
import type { Families } from './families.js';

/** The slots of one LOD that read a sample in the box. A slot reads one sample beyond its faces. */
export function readersOf(box: SampleBox, lod: number): SampleBox {
  const shift = BLOCK_SHIFT + lod;
  const [minX, minY, minZ] = [(box.minX - 2) >> shift, (box.minY - 2) >> shift, (box.minZ - 2) >> shift];
  const [maxX, maxY, maxZ] = [(box.maxX + 1) >> shift, (box.maxY + 1) >> shift, (box.maxZ + 1) >> shift];
  return { minX, minY, minZ, maxX, maxY, maxZ };
}

/** Visits those slots: at least the ones among the families. */
export function forEachReader(
  box: SampleBox,
  lod: number,
  { all }: Families,
  visit: (x: number, y: number, z: number) => void,
): void {
  const slots = readersOf(box, lod);
  const { minX, minY, minZ, maxX, maxY, maxZ } = slots;
  // A restore edit can change a cube of any size, so the shorter of the two lists is gone through.
  if (sampleCount(slots) <= all.length) {
    for (let z = minZ; z <= maxZ; z++)
      for (let x = minX; x <= maxX; x++) for (let y = minY; y <= maxY; y++) visit(x, y, z);
    return;
  }
  for (const family of all) {
    for (let octant = 0; octant < 8; octant++) {
      const [x, y, z] = [2 * family.x + (octant & 1), 2 * family.y + ((octant >> 1) & 1), 2 * family.z + (octant >> 2)];
      if (overlaps(slots, x, y, z, 1)) visit(x, y, z);
    }
  }
}
