// The wireframe and the colours by LOD.
import type { TerrainView } from 'karst/three';
import { type Material, MeshLambertNodeMaterial } from 'three/webgpu';

/** From LOD 0 up. */
const LOD_COLORS = [0xd9453b, 0xe8912d, 0xe3d235, 0x4fb548, 0x2fb8b0, 0x3a72d9, 0x8a4fd1, 0xd455a6, 0x999999];

/** Switches the terrain between its own material and the two that show how it is built. */
export class DebugMaterials {
  private readonly lodMaterials = LOD_COLORS.map((color) => new MeshLambertNodeMaterial({ color }));

  constructor(
    private readonly view: TerrainView,
    private readonly terrainMaterial: Material & { wireframe: boolean },
  ) {}

  toggleWireframe(): void {
    for (const material of [this.terrainMaterial, ...this.lodMaterials]) {
      material.wireframe = !material.wireframe;
      material.needsUpdate = true;
    }
  }

  dispose(): void {
    for (const material of this.lodMaterials) material.dispose();
  }

  toggleLodColors(): void {
    this.view.material = this.view.material === this.terrainMaterial ? this.lodMaterials : this.terrainMaterial;
  }
}
