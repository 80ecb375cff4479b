// Draws destruction's pieces with the terrain's own material.

import { type Material, Object3D } from 'three';
import { invalid } from '../../../base/check.js';
import { KarstError } from '../../../base/error.js';
import type { Destruction, Piece } from '../../../features/destruction/types.js';
import { ChunkBatch } from '../chunks/chunk-batch.js';
import { findRoom, GeometryPage, originOf } from '../chunks/geometry-page.js';
import { dispatchDispose } from '../versions.js';
import type { TerrainView } from '../view.js';
import { type ViewListener, viewListenersOf } from '../view-listeners.js';
import { PieceInstance } from './piece-instance.js';
import { StepInterpolator } from './step-interpolator.js';

/** In metres: pieces whose homes lie in one cube of this side share an anchor, from which a float32 resolves 0.1 mm. */
const REGION = 1024;

/**
 * Draws the pieces of a `Destruction` as part of a `TerrainView`. It adds itself to the view, whose `update` drives it.
 *
 * @example
 * ```ts
 * import { PieceView } from 'karst/three';
 *
 * declare const destruction: import('karst/rapier').Destruction;
 * new PieceView(view, destruction);
 * renderer.setAnimationLoop(() => {
 *   view.update(camera);
 *   renderer.render(scene, camera);
 * });
 * ```
 */
export class PieceView extends Object3D {
  /** Each piece that is or will be on show, with the revision at which it is removed. */
  private readonly removedAt = new Map<Piece<unknown>, number>();
  private readonly instances = new Map<Piece<unknown>, PieceInstance>();
  private readonly batches = new Set<ChunkBatch>();
  private readonly interpolator = new StepInterpolator();
  private readonly subscriptions: (() => unknown)[];

  constructor(
    private readonly view: TerrainView,
    destruction: Pick<Destruction<unknown>, 'pieces' | 'on'>,
  ) {
    super();
    if (!view?.isObject3D || !('viewer' in view)) throw invalid('view', 'a TerrainView', view);
    const listeners = viewListenersOf.get(view);
    if (!listeners) throw new KarstError('disposed', 'This TerrainView was disposed. Make a new one.');
    if (typeof destruction?.pieces !== 'function' || typeof destruction.on !== 'function') {
      throw invalid('destruction', 'the result of `createDestruction()`', destruction);
    }
    for (const piece of destruction.pieces()) this.removedAt.set(piece, Infinity);
    const listener: ViewListener = {
      onUpdate: (...frame) => this.updateInstances(...frame),
      dispose: () => this.dispose(),
    };
    this.subscriptions = [
      destruction.on('add', (piece) => this.removedAt.set(piece, Infinity)),
      destruction.on('remove', ({ piece, revision }) => this.removedAt.set(piece, revision)),
      () => listeners.delete(listener),
    ];
    listeners.add(listener);
    view.add(this);
  }

  /**
   * Frees the GPU's memory, as the view's own `dispose` does too. Safe to call twice.
   *
   * @example
   * ```ts
   * declare const pieceView: import('karst/three').PieceView;
   * pieceView.dispose();
   * ```
   */
  override dispose(): void {
    for (const unsubscribe of this.subscriptions.splice(0)) unsubscribe();
    for (const piece of this.removedAt.keys()) this.forget(piece);
    this.removeFromParent();
    dispatchDispose(this);
  }

  private updateInstances(revision: number, material: Material): void {
    const { view, instances } = this;
    let hasStepped = false;
    for (const [piece, end] of this.removedAt) {
      if (instances.get(piece)?.mesh !== piece.mesh) this.erase(piece);
      if (end <= revision) this.forget(piece);
      else if (!instances.has(piece)) instances.set(piece, this.upload(piece, material));
      else if (instances.get(piece)?.readPose()) hasStepped = true;
    }
    const share = this.interpolator.advance(hasStepped);
    for (const [piece, instance] of instances) if (piece.revision <= revision) instance.draw(share);
    for (const batch of this.batches) {
      batch.syncSettings(view, material, view.renderOrder);
      batch.castShadow = view.castShadow;
    }
  }

  private upload(piece: Piece<unknown>, material: Material): PieceInstance {
    const content = { ...piece.mesh, origin: piece.home };
    const anchor = originOf(content, REGION);
    const near = [...this.batches].filter(({ position }) => position.equals(anchor));
    let batch = findRoom(near, content);
    if (!batch) {
      batch = Object.assign(new ChunkBatch('karst pieces', new GeometryPage(content), anchor, material), {
        holdsPieces: true,
      });
      this.batches.add(batch);
      this.add(batch);
      batch.updateWorldMatrix(true, false);
    }
    return new PieceInstance(piece, batch, batch.page.insert(content, anchor));
  }

  private forget(piece: Piece<unknown>): void {
    this.removedAt.delete(piece);
    this.erase(piece);
  }

  private erase(piece: Piece<unknown>): void {
    const instance = this.instances.get(piece);
    this.instances.delete(piece);
    if (!instance) return;
    const { batch, slot } = instance;
    batch.drop(slot);
    batch.page.erase(slot);
    if (batch.page.chunkCount > 0) return;
    this.batches.delete(batch);
    batch.removeFromParent().dispose();
  }
}
