// Runs in both Chromium and Node, so it uses neither the DOM nor three.js.
import { createWorld } from 'karst';
import { voxelize } from 'karst/voxelize';
import { at, groundNear, OCTAHEDRON } from './fingerprint.js';

/** Makes an edit of every kind around (`x`, `z`). Returns the checksum after each, the yields, and a save. */
export async function editInEveryWay({ seed, workers, x, z }) {
  const world = await createWorld({ seed, workers });
  try {
    const near = groundNear(world, x, z);
    const sphere = (radius, ...offset) => ({ type: 'sphere', center: near(...offset), radius });
    const model = await voxelize(OCTAHEDRON, { resolution: 16 });
    const rotation = { x: 0.1, y: 0.7, z: -0.1, w: 0.7 };
    // Enough for the top of the ground, and too little for what is harder.
    const power = world.materials[world.materialAt(near(0, -0.5, 0))].hardness;
    const edits = [
      { type: 'dig', power, blend: 1.5, shape: sphere(7.7, 0.3, -1, 0.1) },
      {
        type: 'build',
        material: 3,
        blend: 1,
        shape: { type: 'box', center: near(6, 1, 0), size: at(5, 9, 3), rotation },
      },
      { type: 'paint', material: 2, shape: { type: 'capsule', from: near(-9, 0, 4), to: near(9, 0, 3), radius: 4 } },
      { type: 'smooth', strength: 0.8, shape: sphere(6.1, 5, 0, 1) },
      { type: 'flatten', strength: 0.7, shape: sphere(5.3, -6, 0, 2), point: near(-6, -1, 2), normal: at(0.2, 1, 0.1) },
      { type: 'build', shape: { type: 'model', model, position: near(-12, 4, -7), rotation, scale: 6.3 } },
    ];
    const ray = { origin: near(3, 30, 8), direction: at(0.1, -1, 0.05) };
    const steps = [
      ...edits.map((edit) => () => world.edit(edit)),
      () => world.editAlongRay(ray, { type: 'flatten', radius: 4.4, reach: 90 }),
      () => world.undo(),
      () => world.undo(),
      () => world.redo(),
    ];
    const [checksums, yields] = [[], []];
    for (const step of steps) {
      const { removed, added } = await step();
      yields.push({ removed, added });
      checksums.push(await world.checksum());
    }
    world.setData('bag', Uint8Array.of(4, 5));
    return { checksums, yields, save: await world.save() };
  } finally {
    await world.dispose();
  }
}

export async function openSave({ save, workers }) {
  const world = await createWorld({ snapshot: save, workers });
  const content = { checksum: await world.checksum(), revision: world.revision, bag: [...world.getData('bag')] };
  await world.dispose();
  return content;
}
