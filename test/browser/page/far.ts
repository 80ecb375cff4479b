// Each scene is set `offset` metres out along both x and z.
import { field } from 'karst';
import { at, onStage, sphere } from './stage.js';

const materials = [{ name: 'rock', color: 0xa0a0a0 }];

/** Frames 5 cm apart. At 6,000 km a float32 moves in steps of 50 cm. */
export const creepPastBoulders = ({ offset, ...options }) =>
  onStage({ ...options, terrain: { density: field.y, materials } }, async ({ world, settle, look }) => {
    const near = (x, y, z) => at(offset + x, y, offset + z);
    await world.edit([
      { type: 'build', shape: sphere(near(-2.25, 1, 0.5), 2.5) },
      { type: 'dig', shape: sphere(near(2.75, 0, 1), 2) },
    ]);
    const frames = [];
    for (let x = 0.1; x < 0.28; x += 0.05) {
      look(near(x, 2.3, 6.2), near(x, 0.5, 0));
      frames.push(await settle());
    }
    return frames;
  });

/** Rough ground that fills the picture, in several LODs. */
export function lookDownOnSeams({ offset, ...options }) {
  const density = field.sub(field.y, field.simplex3({ wavelength: 40, amplitude: 5, octaves: 3 }));
  const view = { viewDistance: 400, detailDistance: 20 };
  return onStage({ ...options, terrain: { density, materials }, view }, async ({ world, settle, look }) => {
    const frames = [];
    for (const [x, z] of [
      [18, 3],
      [-5, 19],
      [-13, -14],
    ]) {
      look(at(offset + 0.3, 22, offset + 0.7), at(offset + x, 0, offset + z));
      frames.push(await settle());
    }
    return { frames, lods: new Set([...world.chunks()].map(({ lod }) => lod)).size };
  });
}

/** The same view of textured ground twice, with the view's anchor first under the camera and then 200 m away. */
export const rebaseUnderTextures = ({ offset, ...options }) =>
  onStage({ ...options, triplanar: true, terrain: { density: field.y, materials } }, async ({ view, settle, look }) => {
    const visit = (x) => {
      look(at(offset + x, 2, offset), at(offset + x + 1, 0, offset));
      return settle();
    };
    const anchors = [];
    const frames = [];
    for (const route of [[0], [1000, 200, 0]]) {
      for (const x of route) frames[anchors.length] = await visit(x);
      anchors.push(view.children[0].position.x - offset);
    }
    return { frames, anchors };
  });
