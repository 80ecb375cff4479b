// Gives materials the daylight of features/daylight, as textures and a TSL node that samples them.
import { type Camera, DataTexture, LinearFilter, Matrix4, Object3D, RGFormat, Vector3 } from 'three';
import {
  Fn,
  float,
  If,
  mix,
  normalViewGeometry,
  positionView,
  renderGroup,
  smoothstep,
  texture,
  uniform,
  vec2,
  vec4,
} from 'three/tsl';
import type { Node } from 'three/webgpu';
import { checkVec3 } from '../../../base/check.js';
import { KarstError } from '../../../base/error.js';
import type { Vec3 } from '../../../base/maths/vector.js';
import { ATLAS_COLUMNS, ATLAS_HEIGHT, ATLAS_WIDTH } from '../../../features/daylight/atlas.js';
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

interface CascadeSampler {
  /** How far from the eye the cascade holds light, in the scene's units. */
  readonly reach: Node<'float'>;
  /**
   * Takes a surface in view space. `beyondReach` grows to 1 as the surface leaves the cascade's reach, and `atRim` as the
   * sample nears the edge of the grid.
   */
  sample(surface: {
    point: Node<'vec3'>;
    normal: Node<'vec3'>;
    distance: Node<'float'>;
  }): Record<'light' | 'beyondReach' | 'atRim', Node<'float'>>;
}

/** A texture that shows a cascade's newest light. */
function createTexture(cascade: LightCascade): DataTexture {
  const atlas = new DataTexture(cascade.atlas, ATLAS_WIDTH, ATLAS_HEIGHT, RGFormat);
  Object.assign(atlas, { minFilter: LinearFilter, magFilter: LinearFilter, needsUpdate: true });
  cascade.onChange = () => {
    atlas.image.data = cascade.atlas;
    atlas.needsUpdate = true;
  };
  return atlas;
}

/** The interpolated light at a place in the grid. Outside the grid it means nothing. */
function readAtlas(atlas: DataTexture, place: Node<'vec3'>): Node<'float'> {
  const slice = place.z.floor().toVar();
  const row = slice.add(0.5).div(ATLAS_COLUMNS).floor().toVar();
  const texel = vec2(slice.sub(row.mul(ATLAS_COLUMNS)), row)
    .mul(GRID_SIDE)
    .add(place.xy)
    .add(0.5);
  const pair = texture(atlas, texel.div(vec2(ATLAS_WIDTH, ATLAS_HEIGHT)), 0).toVar();
  return mix(pair.r, pair.g, place.z.sub(slice)).toVar();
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
  private readonly textures: DataTexture[];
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
    for (const atlas of this.textures) atlas.dispose();
    dispatchDispose(this);
  }

  /** Blends from the fine cascade to the coarse one, and from that to full light. Most pixels read only one of them. */
  private createNode(): Node<'float'> {
    const [fine, coarse] = this.daylight.cascades.map((cascade, i) => this.samplerOf(cascade, this.textures[i]));
    return Fn(() => {
      const [point, normal] = [positionView.toVar(), normalViewGeometry.toVar()];
      const surface = { point, normal, distance: point.length().toVar() };
      const [light, rest] = [float(0).toVar(), float(1).toVar()];
      If(surface.distance.lessThan(fine.reach), () => {
        const near = fine.sample(surface);
        light.assign(near.light);
        rest.assign(near.beyondReach.max(near.atRim));
      });
      If(rest.greaterThan(0), () => {
        const far = coarse.sample(surface);
        // What is seen through dark air at the end of the grid is the rest of a long cave.
        const beyond = mix(far.light, smoothstep(0, DARK, far.light), far.beyondReach);
        light.assign(mix(light, mix(beyond, 1, far.atRim), rest));
      });
      return light;
    })().toVar();
  }

  private samplerOf({ origin, spacing }: LightCascade, atlas: DataTexture): CascadeSampler {
    // The matrix from view space to the grid is made on the CPU, because float32 world positions are too coarse far
    // out.
    const [matrix, gridToLocal] = [new Matrix4(), new Matrix4()];
    const step = uniform(1)
      .setGroup(renderGroup)
      .onRenderUpdate(() => spacing * this.matrixWorld.getMaxScaleOnAxis());
    const toGrid = uniform(matrix)
      .setGroup(renderGroup)
      .onRenderUpdate(({ camera }) => {
        matrix.multiplyMatrices(
          this.matrixWorld,
          gridToLocal.makeScale(spacing, spacing, spacing).setPosition(origin.x, origin.y, origin.z),
        );
        return matrix.invert().multiply((camera as Camera).matrixWorld);
      });
    const reach = step.mul(CASCADE_REACH);
    const sample: CascadeSampler['sample'] = ({ point, normal, distance }) => {
      const inReaches = distance.div(reach).toVar();
      const inFront = point.div(inReaches.max(1)).add(normal.mul(step.mul(NORMAL_OFFSET)));
      const place = toGrid.mul(vec4(inFront, 1)).xyz.toVar();
      // The grid lags behind a fast camera.
      const fromMiddle = place.sub((GRID_SIDE - 1) / 2).abs();
      const atRim = smoothstep(GRID_SIDE / 2 - 6, GRID_SIDE / 2 - 3, fromMiddle.x.max(fromMiddle.y).max(fromMiddle.z));
      return { light: readAtlas(atlas, place), beyondReach: smoothstep(BLEND_FROM, 1, inReaches), atRim };
    };
    return { reach, sample };
  }
}
