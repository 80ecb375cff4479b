// Gives the pieces that exist the world's new colours, which their meshes hold.
import type { Material } from '../../generate/field/terrain.js';
import type { MeshArrays } from '../../terrain/chunk.js';
import type { Unsubscribe } from '../../world/extension.js';
import type { World } from '../../world/types.js';
import type { LivePieces } from './live-pieces.js';

const colorOf = (materials: readonly Material[], index: number): number => (materials[index] ?? materials[0]).color;

/** Returns the same mesh if nothing changes. A vertex that has a colour of its own keeps it. */
function recolored(mesh: MeshArrays, before: readonly Material[], after: readonly Material[]): MeshArrays {
  let colors: MeshArrays['colors'] | undefined;
  mesh.materials.forEach((material, i) => {
    const [was, is] = [colorOf(before, material), colorOf(after, material)];
    if (was === is || was !== ((mesh.colors[4 * i] << 16) | (mesh.colors[4 * i + 1] << 8) | mesh.colors[4 * i + 2]))
      return;
    colors ??= mesh.colors.slice();
    colors.set([is >> 16, is >> 8, is], 4 * i);
  });
  return colors ? { ...mesh, colors } : mesh;
}

export function followColors(world: World, live: LivePieces): Unsubscribe {
  let { materials } = world;
  return world.on('materials', () => {
    const before = materials;
    materials = world.materials;
    const recolor = (): void => {
      for (const { piece } of live.bodies.values())
        Object.assign(piece, { mesh: recolored(piece.mesh, before, world.materials) });
    };
    recolor();
    // Jobs that were under way still had the old colours.
    live.idle().then(recolor, () => {});
  });
}
