// Keeps the dithered variants of the terrain's materials compiled, so that a fade never waits for a shader.
import { type Material, type Object3D, Vector3 } from 'three';
import { FADE_SIDES, type FadeSide } from '../../../features/view/fade.js';
import { ChunkBatch, IN_COLOR } from './chunk-batch.js';
import { DitherPair } from './dither.js';
import { type ChunkContent, GeometryPage } from './geometry-page.js';

const EMPTY_TRIANGLE: ChunkContent = {
  origin: { x: 0, y: 0, z: 0 },
  positions: new Float32Array(9),
  normals: new Float32Array(9),
  indices: Uint16Array.of(0, 1, 2),
  materials: new Uint8Array(3),
  colors: new Uint8Array(12),
  shading: new Uint8Array(12),
};

/** Updates from one drawing of the warm-up batches to the next, which follows any change of the scene's lights. */
const WARM_UP_PERIOD = 30;

/** A batch that draws an invisible triangle now and then, so that its shader is built early and kept between fades. */
function createWarmUpBatch(material: Material): ChunkBatch {
  const page = new GeometryPage(EMPTY_TRIANGLE, { vertices: 0, indices: 0 });
  const warmUp = new ChunkBatch('karst fade primer', page, new Vector3(), material);
  warmUp.put(page.insert(EMPTY_TRIANGLE, new Vector3()), IN_COLOR);
  warmUp.frustumCulled = false;
  return warmUp;
}

export class DitherCache {
  private readonly entries = new Map<Material, { dither: DitherPair; warmUps: ChunkBatch[] }>();

  private syncs = 0;

  constructor(private readonly parent: Object3D) {}

  /** Keeps variants of these materials, and frees all others. `share` of the pixels go to the entering side. */
  sync(materials: readonly Material[], share: number): void {
    const { parent, entries } = this;
    const isDue = ++this.syncs % WARM_UP_PERIOD === 0;
    for (const material of materials) {
      if (entries.has(material)) continue;
      const dither = new DitherPair(material);
      const warmUps = FADE_SIDES.map((side) => createWarmUpBatch(dither.variants[side]));
      parent.add(...warmUps);
      entries.set(material, { dither, warmUps });
    }
    for (const [material, { dither, warmUps }] of entries) {
      dither.setFadeProgress(share);
      for (const warmUp of warmUps) {
        warmUp.syncSettings(parent, warmUp.material as Material, parent.renderOrder);
        if (isDue) warmUp.wasDrawn = false;
        warmUp.visible = !warmUp.wasDrawn;
      }
      if (materials.includes(material)) continue;
      for (const warmUp of warmUps) warmUp.removeFromParent().dispose();
      dither.dispose();
      entries.delete(material);
    }
  }

  variantOf(material: Material, side: FadeSide): Material | undefined {
    return this.entries.get(material)?.dither.variants[side];
  }
}
