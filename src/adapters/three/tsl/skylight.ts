// Gives materials the daylight of features/daylight, as 3D textures and a TSL node that samples them.
import { type Camera, Data3DTexture, LinearFilter, Matrix4, Object3D, RedFormat, Vector3 } from 'three';
import {
  float,
  mix,
  normalViewGeometry,
  positionView,
  renderGroup,
  smoothstep,
  texture3D,
  uniform,
  vec4,
} from 'three/tsl';
import type { Node } from 'three/webgpu';
import { checkVec3 } from '../../../base/check.js';
import { KarstError } from '../../../base/error.js';
import type { Vec3 } from '../../../base/maths/vector.js';
import { CASCADE_REACH, type LightCascade } from '../../../features/daylight/cascade.js';
import { Daylight } from '../../../features/daylight/daylight.js';
import { GRID_SIDE } from '../../../features/daylight/grid.js';
import type { World } from '../../../world/types.js';
import { findEye } from '../camera.js';
import { dispatchDispose, requireThree } from '../versions.js';

/** In samples: a surface takes the light of the air this far in front of it, so that none comes through a thin roof. */
const NORMAL_OFFSET = 0.8;
/** The share of a cascade's reach at which it starts to give way to the next. */
const BLEND_FROM = 0.7;
/** Air with less light than this is in a cave. */
const DARK = 0.05;

const eye = new Vector3();

/** A texture that shows a cascade's newest light. */
function createTexture(cascade: LightCascade): Data3DTexture {
  const texture = new Data3DTexture(cascade.light, GRID_SIDE, GRID_SIDE, GRID_SIDE);
  Object.assign(texture, { format: RedFormat, minFilter: LinearFilter, magFilter: LinearFilter, needsUpdate: true });
  cascade.onChange = () => {
    texture.image.data = cascade.light;
    texture.needsUpdate = true;
  };
  return texture;
}

/**
 * Works out how much daylight reaches each place near the camera, so that caves are dark. Add it to the `TerrainView`,
 * call `update(camera)` each frame, and give `node` to materials as their `aoNode`.
 *
 * @example
 * ```ts
 * import { createTerrainMaterial, Skylight } from 'karst/three/tsl';
 *
 * const skylight = new Skylight(world);
 * view.add(skylight);
 * view.material = createTerrainMaterial(world, { skylight });
 * ```
 */
export class Skylight extends Object3D {
  /** The daylight at the surface that is being shaded, from 0 in the dark to 1 under the open sky. */
  readonly node: Node<'float'>;
  private readonly daylight: Daylight;
  /** One for each cascade. */
  private readonly textures: Data3DTexture[];
  private disposed = false;

  constructor(world: World) {
    super();
    requireThree(180, 'Skylight');
    this.daylight = new Daylight(world);
    this.textures = this.daylight.cascades.map(createTexture);
    this.node = this.createNode();
  }

  /** True while further calls to `update` will change the light. */
  get pending(): boolean {
    return !this.disposed && this.daylight.pending;
  }

  /**
   * Moves the lit region with the camera, and has a worker bring it up to date after a move or an edit.
   *
   * @example
   * ```ts
   * import { Skylight } from 'karst/three/tsl';
   *
   * const skylight = new Skylight(world);
   * view.add(skylight);
   * // In each frame:
   * skylight.update(camera);
   * ```
   */
  update(camera: Camera): void {
    if (this.disposed) throw new KarstError('disposed', 'This Skylight was disposed. Make a new one.');
    this.daylight.update(findEye(camera, this, eye));
  }

  /**
   * The daylight at a point of the world, from 0 to 1, such as for exposure or an automatic lamp. It is 1 far from the
   * camera.
   *
   * @example
   * ```ts
   * import { Skylight } from 'karst/three/tsl';
   *
   * const skylight = new Skylight(world);
   * // In each frame:
   * skylight.update(camera);
   * const isInCave = skylight.lightAt(camera.position) < 0.2;
   * ```
   */
  lightAt(point: Vec3): number {
    return this.daylight.lightAt(checkVec3(point, 'point'));
  }

  /**
   * Frees the textures. It is safe to call twice, and after the world is disposed.
   *
   * @example
   * ```ts
   * import { Skylight } from 'karst/three/tsl';
   *
   * const skylight = new Skylight(world);
   * skylight.dispose();
   * ```
   */
  override dispose(): void {
    this.disposed = true;
    this.daylight.dispose();
    for (const texture of this.textures) texture.dispose();
    dispatchDispose(this);
  }

  /** Blends from the fine cascade to the coarse one, and from that to full light. */
  private createNode(): Node<'float'> {
    const distance = positionView.length().toVar();
    const [near, far] = this.daylight.cascades.map((cascade, i) => this.sample(cascade, this.textures[i], distance));
    // What is seen through dark air at the end of the grid is the rest of a long cave.
    const beyond = mix(far.light, smoothstep(0, DARK, far.light), far.beyondReach);
    return mix(near.light, mix(beyond, 1, far.atRim), near.beyondReach.max(near.atRim));
  }

  /**
   * Samples one cascade. `beyondReach` grows to 1 as the surface leaves the cascade's reach, and `atRim` as the sample
   * nears the edge of the grid.
   */
  private sample(
    { origin, spacing }: LightCascade,
    texture: Data3DTexture,
    distance: Node<'float'>,
  ): Record<'light' | 'beyondReach' | 'atRim', Node<'float'>> {
    // The matrix from view space to the grid is made on the CPU, because float32 world positions are too coarse far
    // out.
    const [matrix, gridToLocal] = [new Matrix4(), new Matrix4()];
    const toGrid = uniform(matrix)
      .setGroup(renderGroup)
      .onRenderUpdate(({ camera }) => {
        matrix.multiplyMatrices(
          this.matrixWorld,
          gridToLocal.makeScale(spacing, spacing, spacing).setPosition(origin.x, origin.y, origin.z),
        );
        return matrix.invert().multiply((camera as Camera).matrixWorld);
      });
    const samplesPerUnit = uniform(1)
      .setGroup(renderGroup)
      .onRenderUpdate(() => 1 / (spacing * this.matrixWorld.getMaxScaleOnAxis()));
    const fromEye = distance.mul(samplesPerUnit).toVar();
    const inReach = positionView.mul(float(CASCADE_REACH).div(fromEye).min(1));
    const inFront = inReach.add(normalViewGeometry.mul(float(NORMAL_OFFSET).div(samplesPerUnit)));
    const place = toGrid.mul(vec4(inFront, 1)).xyz.toVar();
    // The grid lags behind a fast camera.
    const fromMiddle = place.sub((GRID_SIDE - 1) / 2).abs();
    const atRim = smoothstep(GRID_SIDE / 2 - 6, GRID_SIDE / 2 - 3, fromMiddle.x.max(fromMiddle.y).max(fromMiddle.z));
    const beyondReach = smoothstep(BLEND_FROM * CASCADE_REACH, CASCADE_REACH, fromEye);
    return { light: texture3D(texture, place.add(0.5).div(GRID_SIDE), 0).r, beyondReach, atRim };
  }
}
