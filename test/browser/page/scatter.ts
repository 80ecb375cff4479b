import { field } from 'karst';
import { Scatter, scatterLayers } from 'karst/three';
import { BoxGeometry, MeshLambertMaterial } from 'three';
import { shadersBuilt } from './shaders.js';
import { at, onStage, sphere } from './stage.js';

const terrain = { density: field.sub(field.y, 0.5), materials: [{ name: 'grass', color: 0x808080 }] };

/** Green trees and red posts on a grey plain, `offset` metres out. The first frame comes before any of them. */
export const scatterAndDig = ({ offset, ...options }) =>
  onStage({ ...options, terrain }, async ({ world, view, renderer, camera, sun, render, settle, look }) => {
    const trees = scatterLayers.conifers({ distance: 400, colors: [0x80ff80], cover: field.sub(offset - 20, field.z) });
    const post = { geometry: new BoxGeometry(0.3, 2, 0.3), material: new MeshLambertMaterial({ color: 0xff0000 }) };
    const posts = { levels: [{ ...post, distance: 12, castShadow: true }], density: 1 };
    const scatter = new Scatter(world, [trees, posts]);
    renderer.shadowMap.enabled = sun.castShadow = true;
    sun.shadow.mapSize.set(16, 16);
    const aim = (x) => look(at(offset + x, 4, offset + 6), at(offset + x, 3, offset));
    const grow = async () => {
      await settle();
      for (scatter.update(camera); scatter.pending; scatter.update(camera)) await new Promise(setTimeout);
      return render();
    };

    aim(0.1);
    view.add(scatter).updateMatrixWorld();
    scatter.update(camera);
    const bare = await settle();
    const atFirst = shadersBuilt();
    const grown = await grow();
    aim(0.15);
    const crept = await grow();
    await world.edit({ type: 'dig', shape: sphere(at(offset, 0, offset + 4), 16) });
    const dug = await grow();
    await world.undo();
    const undone = await grow();
    const atLast = shadersBuilt();
    scatter.dispose();
    trees.dispose();
    aim(0.1);
    return { frames: { bare, grown, crept, dug, undone, disposed: await settle() }, shaders: { atFirst, atLast } };
  });
