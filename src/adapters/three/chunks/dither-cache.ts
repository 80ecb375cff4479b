import { type Material, type Object3D, Vector3 } from 'three';
import { ChunkBatch, IN_COLOR } from './chunk-batch.js';
import { Dither, SIDES, type Side } from './dither.js';
import { type ChunkContent, GeometryPage } from './geometry-page.js';

/** A triangle with no area. */
const SPECK: ChunkContent = {
  origin: { x: 0, y: 0, z: 0 },
  positions: new Float32Array(9),
  normals: new Float32Array(9),
  indices: Uint16Array.of(0, 1, 2),
  materials: new Uint8Array(3),
  colors: new Uint8Array(12),
  shading: new Uint8Array(12),
};

/** It draws a speck in every frame, so that a shader is built along with the terrain's, and kept between fades. */
function createPrimer(material: Material): ChunkBatch {
  const page = new GeometryPage(SPECK, 1, { vertices: 0, indices: 0 });
  const primer = new ChunkBatch('karst fade primer', page, new Vector3(), material);
  primer.put(page.insert(SPECK), IN_COLOR);
  primer.frustumCulled = false;
  return primer;
}

/** The twins of the materials in use, kept ready to draw. */
export class Dithers {
  private readonly entries = new Map<Material, { dither: Dither; primers: ChunkBatch[] }>();

  constructor(private readonly parent: Object3D) {}

  /** Frees the twins of any other materials. `share` of the pixels go to the entering side. */
  sync(materials: readonly Material[], share: number): void {
    const { parent, entries } = this;
    for (const material of materials) {
      if (entries.has(material)) continue;
      const dither = new Dither(material);
      const primers = SIDES.map((side) => createPrimer(dither.twins[side]));
      parent.add(...primers);
      entries.set(material, { dither, primers });
    }
    for (const [material, { dither, primers }] of entries) {
      dither.mix(share);
      for (const primer of primers) primer.syncSettings(parent, primer.material as Material, parent.renderOrder);
      if (materials.includes(material)) continue;
      for (const primer of primers) primer.removeFromParent().dispose();
      dither.dispose();
      entries.delete(material);
    }
  }

  twinOf(material: Material, side: Side): Material | undefined {
    return this.entries.get(material)?.dither.twins[side];
  }
}
