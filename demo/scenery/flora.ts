// Scatters a preset's plants and rocks over the terrain.
import type { World } from 'karst';
import { Scatter, type ScatterLayer, scatterLayers } from 'karst/three';
import type { Skylight } from 'karst/three/tsl';
import { type Camera, type Material, type Mesh, Object3D } from 'three/webgpu';
import { HABITATS } from './flora/habitats.js';
import { CARDS, createFloraMaterial } from './flora/materials.js';
import { rangesOf } from './flora/ranges.js';
import type { TerrainPreset } from './presets.js';
import type { Quality } from './quality.js';

const FAR_SPREAD = 1.35;
/** The near trees of a forest hide much ground, which then need not be shaded. The ground hides much of the rest. */
const [BEFORE_THE_GROUND, AFTER_THE_SKY] = [-1, 1001];

/** The trees, rocks and grass of one terrain preset. Add it to the `TerrainView`. */
export class Flora extends Object3D {
  /** Undefined where nothing grows. */
  private readonly scatter?: Scatter;
  private readonly nearTrees: Object3D[] = [];
  private readonly parts: { dispose(): void }[] = [];

  constructor(world: World, preset: TerrainPreset, quality: Quality, viewDistance: number, skylight: Skylight) {
    super();
    const names = world.materials.map(({ name }) => name);
    const nearMaterials = new Set<Material | Material[]>();
    const layers = HABITATS[preset.name].flatMap(({ kind, role, rules }, salt): ScatterLayer[] => {
      const ranges = rangesOf(quality.name, role, viewDistance);
      // A saved world may have been made with other materials.
      const materials = rules.materials?.filter((name) => names.includes(name));
      if (!ranges || materials?.length === 0) return [];
      const layer = scatterLayers[kind]({ salt, ...rules, materials });
      this.parts.push(layer);
      const levels = ranges.map(([wanted, distance, castShadow = false], i) => {
        const level = Math.min(wanted, layer.levels.length - 1);
        const stock = layer.levels[level].material;
        const geometry = layer.levels[level].geometry.clone();
        // Cards that cast no shadows leave the ground between them too bright, so they spread to hide it.
        if (role === 'forest' && level === CARDS && !castShadow) geometry.scale(FAR_SPREAD, 1, FAR_SPREAD);
        const material = createFloraMaterial(stock, {
          kind,
          level,
          skylight,
          endsAt: i === ranges.length - 1 ? distance : null,
        });
        this.parts.push(geometry, material);
        if (role === 'forest' && level < CARDS) nearMaterials.add(material);
        return { geometry, material, distance, castShadow };
      });
      return [{ ...layer, levels }];
    });
    if (layers.length === 0) return;
    this.scatter = new Scatter(world, layers, { center: preset.center });
    this.scatter.renderOrder = AFTER_THE_SKY;
    this.nearTrees = this.scatter.children.filter((child) => nearMaterials.has((child as Mesh).material));
    this.add(this.scatter);
  }

  get pending(): boolean {
    return this.scatter?.pending ?? false;
  }

  update(camera: Camera): void {
    this.scatter?.update(camera);
    for (const trees of this.nearTrees) trees.renderOrder = BEFORE_THE_GROUND;
  }

  override dispose(): void {
    for (const part of [this.scatter, ...this.parts]) part?.dispose();
    super.dispose();
  }
}
