import type { World } from 'karst';
import { TerrainView } from 'karst/three';
import { createTerrainMaterial } from 'karst/three/tsl';
import type { Material } from 'three/webgpu';
import { Looks } from './looks.js';

/** All that is drawn of one world, and goes with it. */
export class Landscape {
  readonly view: TerrainView;
  readonly looks: Looks;
  private readonly material: Material;

  constructor(world: World, viewDistance: number) {
    const material = createTerrainMaterial(world);
    this.material = material;
    this.view = new TerrainView(world, { material, viewDistance, detailDistance: Math.min(96, viewDistance / 3) });
    this.looks = new Looks(this.view, material);
  }

  dispose(): void {
    this.view.removeFromParent();
    this.view.dispose();
    this.looks.dispose();
    this.material.dispose();
  }
}
