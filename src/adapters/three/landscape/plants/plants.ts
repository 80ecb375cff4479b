// Scatters a landscape's plants and rocks over the terrain.
import { type Camera, type Material, type Mesh, Object3D } from 'three';
import { fitToLimits } from '../../../../features/scatter/layer-spec.js';
import type { Plant } from '../../../../generate/field/look.js';
import { hostOf } from '../../../../world/extension.js';
import { Scatter } from '../../scatter/scatter.js';
import type { ScatterLayer } from '../../scatter/types.js';
import { guessSurface } from '../../tsl/surfaces/guess.js';
import type { PartContext } from '../context.js';
import { isMaterial, isOwnLayer } from '../options.js';
import { guessPlants, KINDS } from './kinds.js';
import { Unpacker } from './packed-layer.js';
import { CARDS, type PlantMaterials } from './plant-level.js';
import { rangesOf, WEARING_ROLES } from './ranges.js';
import { generateInBackground, layerOf } from './shared-layers.js';

const FAR_SPREAD = 1.35;
/** In metres above the sea: nothing grows lower unless its rules say so. */
const SHORE = 1.5;
/** The near trees of a forest hide much ground, which then need not be shaded. The ground hides much of the rest. */
const [BEFORE_THE_GROUND, AFTER_THE_SKY] = [-1, 1001];
/** Nearer levels hide farther ones, so they are drawn first. */
const ORDER_PER_METRE = 1e-5;

export class Plants extends Object3D {
  /** Undefined where nothing grows. */
  private scatter?: Scatter;
  private readonly plants: readonly (Plant | ScatterLayer)[];
  private readonly unpacker = new Unpacker();
  private state: 'generating' | 'generated' | 'grown' = 'generating';
  private readonly renderOrders = new Map<Material | Material[], number>();
  private readonly parts: { dispose(): void }[] = [this.unpacker];

  constructor(
    private readonly context: PartContext,
    private readonly createMaterial: PlantMaterials,
  ) {
    super();
    const { world, settings } = context;
    this.plants = settings.plants ?? guessPlants(this.named);
    if (settings.progressive) {
      const kinds = this.plants.flatMap((plant) => (!isOwnLayer(plant) && this.rangesOf(plant) ? plant.kind : []));
      // What the worker fails to make is made on this thread.
      const finish = (): unknown => (this.state = 'generated');
      generateInBackground(hostOf(world), kinds).then(finish, finish);
      return;
    }
    try {
      this.growAll();
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  /** False until every layer has been generated. */
  get isGrown(): boolean {
    return this.state === 'grown';
  }

  get pending(): boolean {
    return !this.isGrown || Boolean(this.scatter?.pending);
  }

  update(camera: Camera): void {
    if (this.state === 'generated') this.growAll();
    this.scatter?.update(camera);
    for (const mesh of this.scatter?.children ?? [])
      mesh.renderOrder = this.renderOrders.get((mesh as Mesh).material) ?? AFTER_THE_SKY;
  }

  override dispose(): void {
    for (const part of [this.scatter, ...this.parts]) part?.dispose();
  }

  private readonly named = (...surfaces: string[]): string[] => {
    const { world, settings } = this.context;
    const chosen = new Map(Object.entries((!isMaterial(settings.ground) && settings.ground.surfaces) || {}));
    return world.materials
      .map(({ name }) => name)
      .filter((name) => surfaces.includes(chosen.get(name) ?? guessSurface(name)));
  };

  private rangesOf({ kind, role = KINDS[kind].role }: Plant, limit?: number): ReturnType<typeof rangesOf> {
    return rangesOf(this.context.quality, role, this.context.viewDistance, limit);
  }

  private growAll(): void {
    const { world, settings } = this.context;
    this.state = 'grown';
    const layers = this.plants.flatMap((plant, i) =>
      isOwnLayer(plant) ? this.ownLayer(plant, i) : this.grow(plant, i),
    );
    if (layers.length === 0) return;
    this.scatter = new Scatter(world, layers, { center: settings.center });
    this.scatter.layers.mask = this.layers.mask;
    this.add(this.scatter);
  }

  /** The game's layer, less the names of materials that have been renamed since it was given. */
  private ownLayer(layer: ScatterLayer, salt: number): ScatterLayer[] {
    const { world, firstMaterials } = this.context;
    const isIn = (list: typeof firstMaterials, name: string): boolean => list.some((each) => each.name === name);
    const isGone = (name: string): boolean => isIn(firstMaterials, name) && !isIn(world.materials, name);
    if (!Array.isArray(layer.materials) || !layer.materials.some(isGone)) return [{ salt, ...layer }];
    const materials = layer.materials.filter((name) => !isGone(name));
    return materials.length > 0 ? [{ salt, ...layer, materials }] : [];
  }

  /** The layer of a plant, or none if this quality or this world has no place for it. */
  private grow({ kind, role = KINDS[kind].role, ...rules }: Plant, salt: number): ScatterLayer[] {
    const { world, settings } = this.context;
    if (!this.rangesOf({ kind, role })) return [];
    const layer = layerOf(kind);
    // A game cannot set a plant's distances, and they change with the quality, so they give way to the limits.
    const { density, reach } = fitToLimits(rules.density ?? layer.rules.density, world.voxelSize);
    const ranges = this.rangesOf({ kind, role }, reach) ?? [];
    // A game may reuse a built-in terrain's plants with fewer materials.
    const names = world.materials.map(({ name }) => name);
    const materials =
      rules.materials?.filter((name) => names.includes(name)) ?? (layer.rules.materials && this.named('grass'));
    if (materials?.length === 0) return [];
    const levels = ranges.map(([wanted, distance, castShadow = false], i) => {
      const level = Math.min(wanted, layer.levels.length - 1);
      const geometry = this.unpacker.geometryOf(layer.levels[level]);
      // Cards that cast no shadows leave the ground between them too bright, so they spread to hide it.
      if (role === 'forest' && level === CARDS && !castShadow) geometry.scale(FAR_SPREAD, 1, FAR_SPREAD);
      const endsAt = i === ranges.length - 1 && WEARING_ROLES.includes(role) ? distance : null;
      const material = this.createMaterial(this.unpacker.materialOf(layer.levels[level]), {
        name: `${kind} ${level}`,
        level,
        pliancy: KINDS[kind].pliancy,
        endsAt,
      });
      this.parts.push(material);
      const stage = role === 'forest' && level < CARDS ? BEFORE_THE_GROUND : AFTER_THE_SKY;
      this.renderOrders.set(material, stage + distance * ORDER_PER_METRE);
      return { geometry, material, distance, castShadow };
    });
    const dry = settings.seaLevel === undefined ? undefined : ([settings.seaLevel + SHORE, Infinity] as const);
    return [{ ...layer.rules, salt, height: dry, ...rules, density, materials, levels }];
  }
}
