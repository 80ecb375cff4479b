import { field } from 'karst';
import { MeshLambertMaterial } from 'three';
import { at, onStage } from './stage.js';

const { add, mul, simplex2, x, y, z } = field;

/** A slope that is lit facet by facet shows any groove; hills show any break in the normals. */
const GROUNDS = {
  facets: add(y, add(mul(x, 0.23), mul(z, -0.17))),
  hills: add(y, simplex2({ wavelength: 200, amplitude: 12, octaves: 1 })),
};

/** Ground under a low sun, in several LODs and then all at LOD 0. */
export function lightSeams({ ground, ...options }) {
  const material = new MeshLambertMaterial({ color: 0xc0c0c0, flatShading: ground === 'facets' });
  const view = { viewDistance: 200, detailDistance: 8, material };
  const terrain = { density: GROUNDS[ground] };
  return onStage({ ...options, terrain, view }, async ({ world, view, camera, sun, settle, look, render }) => {
    sun.position.set(1, 0.6, 0.2);
    const fromAbove = async () => {
      look(at(5, 0, 5), at(5, 0, 0));
      await settle();
      camera.position.y = 90;
      camera.lookAt(5, 0, 4.9);
      return render();
    };
    const mixed = await fromAbove();
    const lods = new Set([...world.chunks()].map(({ lod }) => lod)).size;
    view.viewer.set({ detailDistance: 200 });
    return { mixed, lods, fine: await fromAbove() };
  });
}
