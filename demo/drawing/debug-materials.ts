// The wireframe and the colours by LOD.
import type { TerrainView } from 'karst/three';
import { MeshLambertNodeMaterial } from 'three/webgpu';

/** From LOD 0 up. */
const LOD_COLORS = [0xd9453b, 0xe8912d, 0xe3d235, 0x4fb548, 0x2fb8b0, 0x3a72d9, 0x8a4fd1, 0xd455a6, 0x999999];

/** Switches the terrain between its own material and the two that show how it is built. */
export class DebugMaterials {
  private readonly lodMaterials = LOD_COLORS.map((color) => new MeshLambertNodeMaterial({ color }));
  /** The landscape's own, while the colours by LOD are on show. */
  private terrainMaterial?: TerrainView['material'];

  constructor(private readonly view: TerrainView) {}

  toggleWireframe(): void {
    const materials = [
      this.terrainMaterial ?? this.view.material,
      this.lodMaterials,
    ].flat() as MeshLambertNodeMaterial[];
    const wireframe = !materials[0].wireframe;
    for (const material of materials) Object.assign(material, { wireframe, needsUpdate: true });
  }

  toggleLodColors(): void {
    const { view, terrainMaterial } = this;
    this.terrainMaterial = terrainMaterial ? undefined : view.material;
    view.material = terrainMaterial ?? this.lodMaterials;
  }

  dispose(): void {
    for (const material of this.lodMaterials) material.dispose();
  }
}
