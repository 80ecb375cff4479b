import type { Box } from '../../base/maths/box.js';
import { cellAt } from './raycast.js';
import { CORNER_FLOATS, type Surface } from './surface.js';

/** The triangles of the cells that the box touches: nine numbers each, in metres. */
export function trianglesIn(surface: Surface, { min, max }: Box): number[] {
  const { kernel } = surface;
  const [minX, minY, minZ, maxX, maxY, maxZ] = [min.x, min.y, min.z, max.x, max.y, max.z].map((metres) =>
    cellAt(kernel, metres),
  );
  const triangles: number[] = [];
  for (let z = minZ; z <= maxZ; z++) {
    for (let x = minX; x <= maxX; x++) {
      for (let y = minY; y <= maxY; y++) {
        if (surface.sideOf(x, y, z) !== 0) {
          y |= surface.extent - 1;
          continue;
        }
        const corners = surface.cornersOf(x, y, z);
        const [originX, originY, originZ] = [kernel.snap(x), kernel.snap(y), kernel.snap(z)];
        for (let i = 0; i < corners.length; i += CORNER_FLOATS) {
          triangles.push(originX + corners[i], originY + corners[i + 1], originZ + corners[i + 2]);
        }
      }
    }
  }
  return triangles;
}
