// One draw call for many chunks, with culling and sorting for each chunk.
import {
  BatchedMesh,
  Box3,
  BufferAttribute,
  BufferGeometry,
  type Camera,
  Frustum,
  type FrustumArray,
  type Intersection,
  type Material,
  Matrix3,
  Matrix4,
  Mesh,
  type Object3D,
  type Raycaster,
  type Scene,
  Sphere,
  Vector3,
} from 'three';
import { beginHighPrecision, endHighPrecision } from '../camera.js';
import { BoxArray } from './box-array.js';
import { type GeometryPage, PAGE_CHUNKS, type PageRange } from './geometry-page.js';

/** Flags for the passes that draw a chunk. IN_SHADOW also covers raycasts, and passes with an override material. */
export const HIDDEN = 0;
export const IN_COLOR = 1;
export const IN_SHADOW = 2;

/** `start`, `count` and `index`, which is the instance's id, are what a BatchedMesh has in its list of draws. */
interface ChunkDraw {
  readonly start: number;
  readonly count: number;
  readonly index: number;
  passes: number;
}

const NOTHING = new BufferGeometry().setAttribute('position', new BufferAttribute(new Float32Array(0), 3));
/** The depth of each instance of the batch that is being sorted. */
const depths = new Float64Array(PAGE_CHUNKS);
const nearestFirst = (a: ChunkDraw, b: ChunkDraw): number => (depths[a.index] < depths[b.index] ? -1 : 1);
const farthestFirst = (a: ChunkDraw, b: ChunkDraw): number => nearestFirst(b, a);

const frustum = new Frustum();
const toView = new Matrix4();
const matrix = new Matrix4();
const normalMatrix = new Matrix3();
const point = new Vector3();
const box = new Box3();

/**
 * Draws chunks of a page. Its `position` is the anchor: a point near the camera, from which they are placed.
 *
 * A BatchedMesh can neither share its buffers nor reuse a gap in them. So here its instances are empty and hidden, and
 * only hold the chunks' places; the sorting callback lists what to draw.
 */
export class ChunkBatch extends BatchedMesh {
  /** Set whenever a renderer draws the batch. The owner clears it. */
  wasDrawn = false;
  /** True if the instances are pieces. They move, so the terrain material textures them by `positionGeometry`. */
  holdsPieces = false;
  private readonly draws = new Map<PageRange, ChunkDraw>();
  /** The bounds of each instance, relative to the anchor. */
  private readonly boxes = new BoxArray(PAGE_CHUNKS);
  private readonly emptyId: number;
  private scene: Scene | null = null;
  /** The page's `writes` at the last colour pass. */
  private drawnWrites = -1;

  constructor(
    name: string,
    readonly page: GeometryPage,
    anchor: Vector3,
    material: Material,
  ) {
    super(PAGE_CHUNKS, 0, 0, material);
    this.name = name;
    this.emptyId = this.addGeometry(NOTHING);
    this.geometry = page;
    this.perObjectFrustumCulled = false;
    // Before r186 three.js culls by this sphere, not by `intersectsFrustum`. `listDraws` still culls each chunk.
    this.boundingSphere = new Sphere(new Vector3(), Infinity);
    this.setCustomSort((list, camera) => this.listDraws(list as unknown as ChunkDraw[], camera));
    this.position.copy(anchor);
  }

  /** Sets the passes that draw a chunk, and adds the chunk if it is new. */
  put(range: PageRange, passes: number): void {
    const draw = this.draws.get(range) ?? this.createDraw(range);
    draw.passes = passes;
    this.boundingBox = null;
  }

  drop(range: PageRange): void {
    this.deleteInstance((this.draws.get(range) as ChunkDraw).index);
    this.draws.delete(range);
    this.boundingBox = null;
  }

  dropAll(): void {
    for (const range of this.draws.keys()) this.drop(range);
  }

  /** Moves and rotates a chunk that was added by `put`. The transform is relative to the anchor. */
  pose(range: PageRange, transform: Matrix4): void {
    this.setPose(range, this.draws.get(range) as ChunkDraw, transform);
    this.boundingBox = null;
  }

  rebase(anchor: Vector3): void {
    this.position.copy(anchor);
    this.updateWorldMatrix(false, false);
    for (const [range, draw] of this.draws) this.place(range, draw);
    this.boundingBox = null;
  }

  /** Copies the settings that three.js does not pass from a parent to its children. */
  syncSettings({ receiveShadow, layers }: Object3D, material: Material, renderOrder: number): void {
    this.material = material;
    this.receiveShadow = receiveShadow;
    this.layers.mask = layers.mask;
    this.renderOrder = renderOrder;
    this.visible = this.draws.size > 0;
  }

  override onBeforeRender(...args: Parameters<BatchedMesh['onBeforeRender']>): void {
    const [renderer, scene, , , material] = args;
    this.scene = scene;
    beginHighPrecision(renderer);
    // The classic renderer binds a node material's textures only when the program or material changes, so it would
    // place this batch's chunks by the last one's matrices.
    if ('isWebGLRenderer' in renderer && 'isNodeMaterial' in material) renderer.state.useProgram(null as never);
    super.onBeforeRender(...args);
  }

  override onBeforeShadow(...args: Parameters<BatchedMesh['onBeforeShadow']>): void {
    this.scene = null;
    super.onBeforeShadow(...args);
  }

  override onAfterRender(renderer: object): void {
    endHighPrecision(renderer);
    this.wasDrawn = true;
    if (this.pass === IN_COLOR) this.drawnWrites = this.page.writes;
  }

  override intersectsFrustum(inWorld: Frustum | FrustumArray): boolean {
    // A page that was culled with new chunks in it would put off its uploads, and then make them all in one frame.
    if (this.drawnWrites !== this.page.writes || !('planes' in inWorld)) return true;
    matrix.copy(this.matrixWorld).invert();
    normalMatrix.setFromMatrix4(this.matrixWorld).transpose();
    for (const plane of frustum.copy(inWorld).planes) plane.applyMatrix4(matrix, normalMatrix);
    for (const { passes, index } of this.draws.values())
      if (passes && this.boxes.intersects(index, frustum)) return true;
    return false;
  }

  override computeBoundingBox(): void {
    this.boundingBox = new Box3();
    for (const [{ bounds }, { passes, index }] of this.draws) {
      if (passes & IN_SHADOW) this.boundingBox.union(box.copy(bounds).applyMatrix4(this.getMatrixAt(index, matrix)));
    }
  }

  override raycast(raycaster: Raycaster, hits: Intersection[]): void {
    const { attributes, index } = this.geometry;
    const part = Object.assign(new BufferGeometry(), { attributes, index, boundingSphere: new Sphere() });
    const mesh = new Mesh(part, this.material);
    for (const [range, draw] of this.draws) {
      if (!(draw.passes & IN_SHADOW)) continue;
      part.setDrawRange(draw.start, draw.count);
      range.bounds.getBoundingSphere(part.boundingSphere);
      this.getMatrixAt(draw.index, mesh.matrixWorld).premultiply(this.matrixWorld);
      const first = hits.length;
      mesh.raycast(raycaster, hits);
      for (const hit of hits.slice(first)) Object.assign(hit, { object: this, batchId: draw.index });
    }
  }

  private get pass(): number {
    return this.scene && !this.scene.overrideMaterial ? IN_COLOR : IN_SHADOW;
  }

  private createDraw(range: PageRange): ChunkDraw {
    const index = this.addInstance(this.emptyId);
    this.setVisibleAt(index, false);
    const draw = { start: range.firstIndex, count: range.indexCount, index, passes: HIDDEN };
    this.draws.set(range, draw);
    this.place(range, draw);
    return draw;
  }

  private place(range: PageRange, draw: ChunkDraw): void {
    this.setPose(range, draw, matrix.makeTranslation(point.subVectors(range.origin, this.position)));
  }

  private setPose({ bounds }: PageRange, { index }: ChunkDraw, transform: Matrix4): void {
    this.boxes.set(index, bounds, transform);
    this.setMatrixAt(index, transform);
  }

  private listDraws(list: ChunkDraw[], camera: Camera): void {
    const { pass, boxes } = this;
    // An array camera has no one frustum.
    const culls = this.frustumCulled && !('isArrayCamera' in camera);
    toView.multiplyMatrices(camera.matrixWorldInverse, this.matrixWorld);
    matrix.multiplyMatrices(camera.projectionMatrix, toView);
    frustum.setFromProjectionMatrix(matrix, camera.coordinateSystem, camera.reversedDepth);
    for (const draw of this.draws.values()) {
      if (!(draw.passes & pass) || (culls && !boxes.intersects(draw.index, frustum))) continue;
      depths[draw.index] = boxes.depthOf(draw.index, toView);
      list.push(draw);
    }
    list.sort((this.material as Material).transparent ? farthestFirst : nearestFirst);
  }
}
