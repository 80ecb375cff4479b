import { type Camera, Object3D, Vector3 } from 'three';
import { checkMembers, checkVec3 } from '../../../base/check.js';
import { KarstError } from '../../../base/error.js';
import { clamp } from '../../../base/maths/vector.js';
import { Arena } from '../../../generate/compiler/arena.js';
import { permutationFor } from '../../../generate/compiler/noise.js';
import { PERMUTATION } from '../../../kernels/assembly/layout.js';
import type { SampleBox } from '../../../volume/sample-box.js';
import { type ExtensionHost, hostOf } from '../../../world/extension.js';
import type { World } from '../../../world/types.js';
import { findEye } from '../camera.js';
import type { InstanceBatch } from './instance-batch.js';
import { checkList, planLayer } from './plan.js';
import { Sowing } from './sowing.js';
import { Stand } from './stand.js';
import type { ScatterLayer, ScatterOptions } from './types.js';

const MAX_LAYERS = 64;
/** The work of one frame, as a Stand counts it, and how much of it may go to following the eye. */
const BUDGET = 10_000;
const TRAVEL_BUDGET = 6500;
/** In voxels: how far the eye may stray from the anchor. A float32 then still tells thousandths of a voxel apart. */
const ANCHOR_REACH = 8192;

const eye = new Vector3();

/**
 * Instanced trees, rocks and grass, placed by the world's seed. Add it to the `TerrainView`, and call `update(camera)`
 * each frame. Its `castShadow`, `receiveShadow` (both true at first), `layers` and `renderOrder` apply to the instances.
 */
export class Scatter extends Object3D {
  private stands: readonly Stand[];
  private batches: readonly InstanceBatch[];
  private readonly sowing: Sowing;
  private readonly host: ExtensionHost;
  private readonly unsubscribe: () => void;
  private readonly anchor = new Vector3();
  private readonly anchorReach: number;
  private turn = 0;
  private disposed = false;

  constructor(world: World, layers: readonly ScatterLayer[], options: ScatterOptions = {}) {
    super();
    this.host = hostOf(world);
    const { host } = this;
    const { center } = checkMembers(options, 'options', ['center']);
    const middle = center === undefined ? null : checkVec3(center, 'center');
    const covers = new Arena();
    const plans = checkList(layers, 'layers', MAX_LAYERS).map((layer, i) => planLayer(layer, i, world, middle, covers));
    this.stands = plans.map((plan) => new Stand(plan, host.surface));
    this.batches = this.stands.flatMap(({ batches }, layer) => {
      for (const [level, batch] of batches.entries()) batch.name = `karst layer ${layer} level ${level}`;
      return batches;
    });
    const permutation = { address: PERMUTATION, bytes: permutationFor(world.seed) };
    this.sowing = new Sowing(host, this.stands, [permutation, ...covers.segments]);
    this.anchorReach = ANCHOR_REACH * world.voxelSize;
    this.unsubscribe = host.onCommit(this.noteEdit);
    this.castShadow = true;
    this.receiveShadow = true;
    this.add(...this.batches);
  }

  /** True while further calls to `update` will change what is drawn. */
  get pending(): boolean {
    return !this.sowing.isStopped && this.stands.some(({ pending }) => pending);
  }

  /** Asks the workers for the ground that has come into range, and does a frame's share of showing and hiding. */
  update(camera: Camera): void {
    if (this.disposed) throw new KarstError('disposed', 'This Scatter was disposed. Make a new one.');
    findEye(camera, this, eye);
    this.host.checkOpen();
    const { stands, batches } = this;
    if (eye.distanceTo(this.anchor) > this.anchorReach) {
      this.anchor.copy(eye);
      for (const batch of batches) batch.rebase(eye);
    }
    let budget = BUDGET;
    for (const stand of stands) {
      stand.follow(eye);
      budget = stand.applyEdits(budget);
    }
    // In turn, and with a little left however much is dug, so that no layer starves.
    budget = clamp(budget, TRAVEL_BUDGET / 8, TRAVEL_BUDGET);
    this.turn++;
    for (let i = 0; i < stands.length; i++) budget = stands[(this.turn + i) % stands.length].advance(budget);
    for (const batch of batches) batch.flush(this);
    this.sowing.seek();
  }

  /** Frees the instances. The layers' geometries and materials stay yours. Safe to call twice, and after the world is disposed. */
  override dispose(): void {
    this.disposed = true;
    this.sowing.stop();
    this.unsubscribe();
    for (const batch of this.batches) batch.removeFromParent().dispose();
    this.stands = [];
    this.batches = [];
    super.dispose();
  }

  private readonly noteEdit = (changed: readonly SampleBox[]): void => {
    if (changed.length === 0) return;
    for (const stand of this.stands) stand.noteEdit(changed);
  };
}
