// The public face of a world: it checks each call, and passes it on.
import { checkDirection, checkNotNegative, checkObject, invalid } from '../core/check.js';
import type { Ray, Vec3 } from '../core/geometry.js';
import { checkLimit, checkPosition, MAX_RAY_LENGTH } from '../core/limits.js';
import { checkEdits, checkTool, type EditLimits } from '../edit/check.js';
import type { Edit, EditResult, RayTool } from '../edit/types.js';
import type { Field } from '../field/graph.js';
import type { CheckedTerrain, Material } from '../field/terrain.js';
import type { Chunk } from '../mesh/chunk.js';
import type { FieldSampler } from '../query/field-sampler.js';
import { raycast } from '../query/raycast.js';
import { densityAt, materialAt } from '../query/samples.js';
import type { Surface } from '../query/surface.js';
import type { Hit } from '../query/types.js';
import { disposedError, type Engine } from './engine.js';
import type { Viewer, ViewerOptions, World, WorldEvents } from './types.js';
import { Viewers } from './viewers.js';

const DEFAULT_RAY_LENGTH = 1000;

/** Under a symbol rather than in a private field, so that it is still found through a framework's proxy. */
const ENGINE = Symbol('engine');

/** For the library's own adapters. The function that it returns throws once the world is disposed. */
export function engineOf(world: World): () => Engine {
  const open = (world as Partial<RunningWorld> | null)?.[ENGINE];
  if (!open) throw invalid('world', 'a world from createWorld(), awaited', world);
  open();
  return open;
}

export class RunningWorld implements World {
  readonly materials: readonly Material[];
  readonly [ENGINE]: () => Engine;
  private readonly limits: EditLimits;
  private readonly viewers: Viewers;
  private disposal: Promise<void> | null = null;

  constructor(
    private readonly engine: Engine,
    terrain: CheckedTerrain,
    readonly seed: number,
    readonly voxelSize: number,
    private readonly sampler: FieldSampler,
  ) {
    this.materials = terrain.materials;
    this.limits = { voxelSize, lastMaterial: terrain.lastMaterial };
    this.viewers = new Viewers(
      voxelSize,
      () => this.open(),
      (viewers, abrupt) => engine.setViewers(viewers, abrupt),
    );
    this[ENGINE] = () => this.open();
  }

  get revision(): number {
    return this.engine.revision;
  }

  addViewer(options: ViewerOptions): Viewer {
    this.open();
    return this.viewers.add(options);
  }

  chunks(): Iterable<Chunk> {
    return this.open().chunks();
  }

  async idle(): Promise<void> {
    return this.open().idle();
  }

  densityAt(point: Vec3): number {
    return densityAt(this.surface, checkPosition(point, 'point', this.voxelSize));
  }

  materialAt(point: Vec3): number {
    return materialAt(this.surface, checkPosition(point, 'point', this.voxelSize));
  }

  sample(field: Field, point: Vec3): number {
    this.open();
    return this.sampler.sample(field, checkPosition(point, 'point', this.voxelSize));
  }

  raycast(ray: Ray, options: { maxDistance?: number } = {}): Hit | null {
    const { surface, voxelSize } = this;
    const { origin, direction } = this.checkRay(ray);
    const { maxDistance = Math.min(DEFAULT_RAY_LENGTH, MAX_RAY_LENGTH * voxelSize) } = checkObject(options, 'options');
    checkLimit(checkNotNegative(maxDistance, 'maxDistance'), 'maxDistance', MAX_RAY_LENGTH, voxelSize);
    return raycast(surface, origin, direction, maxDistance);
  }

  async edit(edit: Edit | Edit[]): Promise<EditResult> {
    return (await this.open().edit({ edits: checkEdits(edit, this.limits) })) as EditResult;
  }

  async editAlongRay(ray: Ray, tool: RayTool): Promise<EditResult | null> {
    const engine = this.open();
    const checked = this.checkRay(ray);
    return await engine.edit({ ray: checked, tool: checkTool(tool, checked, this.limits) });
  }

  on<K extends keyof WorldEvents>(event: K, listener: (payload: WorldEvents[K]) => void): () => void {
    return this.open().events.on(event, listener);
  }

  dispose(): Promise<void> {
    this.disposal ??= this.engine.close();
    return this.disposal;
  }

  private get surface(): Surface {
    return this.open().surface;
  }

  private open(): Engine {
    if (this.disposal) throw disposedError();
    return this.engine;
  }

  private checkRay(ray: Ray): Ray {
    const origin = checkPosition(checkObject(ray, 'ray').origin, 'ray.origin', this.voxelSize);
    return { origin, direction: checkDirection(ray.direction, 'ray.direction') };
  }
}
