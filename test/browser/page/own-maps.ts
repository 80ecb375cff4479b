import { field } from 'karst';
import { createTerrainMaterial } from 'karst/three/tsl';
import { CanvasTexture } from 'three';
import { at, onStage } from './stage.js';

/** Two bands, the first at the top. */
function banded(...colors) {
  const canvas = Object.assign(document.createElement('canvas'), { width: 30, height: 30 });
  const context = canvas.getContext('2d');
  for (const [band, color] of colors.entries()) {
    context.fillStyle = color;
    context.fillRect(0, 15 * band, 30, 15);
  }
  return new CanvasTexture(canvas);
}

/** A wall, one tile high, red over blue. On the right, its normals lean down, away from the sun. */
export function drawOwnMaps(options) {
  const materials = ['flat', 'leaning'].map((name) => ({ name, color: 0x00ff00 }));
  const terrain = { density: field.z, material: field.select(field.x, 0, 1), materials };
  return onStage({ ...options, nodes: true, terrain }, async ({ world, view, settle, look }) => {
    const flat = { map: banded('#c01010', '#1010c0'), size: 4 };
    const material = createTerrainMaterial(world, {
      maps: { flat, leaning: { ...flat, normalMap: banded('#8040ee', '#8040ee') } },
    });
    view.material = material;
    look(at(0, 2, 2.8), at(0, 2, 0));
    const frame = await settle();
    material.dispose();
    return frame;
  });
}
