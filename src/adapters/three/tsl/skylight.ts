import { type Camera, Matrix4, Object3D, Vector3 } from 'three';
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
import { GRID_SIDE, OUTER_SPACING } from '../../../features/daylight/grid.js';
import type { SampleBox } from '../../../volume/sample-box.js';
import { type ExtensionHost, hostOf } from '../../../world/extension.js';
import type { World } from '../../../world/types.js';
import { findEye } from '../camera.js';
import { CASCADE_REACH, LightCascade } from './light-cascade.js';

const FINE_LOD = 1;
/** In milliseconds, between two jobs. Steady digging then takes only a part of one worker. */
const REST = 100;
/** In samples: a surface takes the light of the air this far in front of it, so that none comes through a thin roof. */
const STAND_OFF = 0.8;
/** The share of a cascade's reach at which it starts to give way to the next. */
const BLEND_FROM = 0.7;
/** Air with less light than this is in a cave. */
const DARK = 0.05;

const local = new Vector3();

/**
 * Ambient occlusion from the density: how much daylight reaches each place near the camera, so that caves are dark.
 * Add it to the `TerrainView`, call `update(camera)` each frame, and give `node` to materials as their `aoNode`.
 */
export class Skylight extends Object3D {
  /** From 0 in the dark to 1 under the open sky, at the surface that is being shaded. */
  readonly node: Node<'float'>;
  /** The fine one, and then the coarse one. */
  private readonly cascades: LightCascade[];
  private readonly host: ExtensionHost;
  private readonly unsubscribe: () => void;
  private restsUntil = 0;
  /** The coarse one goes first, as the fine one builds on it. */
  private turn = 1;
  private disposed = false;

  constructor(world: World) {
    super();
    this.host = hostOf(world);
    const coarse = new LightCascade(FINE_LOD + Math.log2(OUTER_SPACING), world.voxelSize);
    const fine = new LightCascade(FINE_LOD, world.voxelSize, coarse);
    this.cascades = [fine, coarse];
    this.unsubscribe = this.host.onCommit(this.forget);
    this.node = this.join(fine, coarse);
  }

  /** True while further calls to `update` will change the light. */
  get pending(): boolean {
    return !this.disposed && this.cascades.some(({ isCurrent }) => !isCurrent);
  }

  update(camera: Camera): void {
    if (this.disposed) throw new KarstError('disposed', 'This Skylight was disposed. Make a new one.');
    const { cascades } = this;
    findEye(camera, this, local);
    for (const cascade of cascades) cascade.follow(local);
    if (!this.pending || performance.now() < this.restsUntil) return;
    // In turn, or steady digging would starve the coarse one.
    while (cascades[this.turn % cascades.length].isCurrent) this.turn++;
    const { host } = this;
    host.checkOpen();
    this.restsUntil = Infinity;
    void cascades[this.turn++ % cascades.length].refresh(host).then(() => {
      cascades[0].checkOuter();
      this.restsUntil = performance.now() + REST;
    });
  }

  /** As `node`, at a point of the world: for exposure, or for a lamp that lights itself. It is 1 far from the camera. */
  lightAt(point: Vec3): number {
    local.copy(checkVec3(point, 'point'));
    return this.cascades[0].lightAt(local) ?? this.cascades[1].lightAt(local) ?? 1;
  }

  /** Safe to call twice, and after the world is disposed. */
  override dispose(): void {
    this.disposed = true;
    this.unsubscribe();
    for (const { texture } of this.cascades) texture.dispose();
    super.dispose();
  }

  private readonly forget = (changed: readonly SampleBox[]): void => {
    for (const cascade of this.cascades) cascade.forget(changed);
  };

  private join(fine: LightCascade, coarse: LightCascade): Node<'float'> {
    const distance = positionView.length().toVar();
    const [near, far] = [this.read(fine, distance), this.read(coarse, distance)];
    // What is seen through dark air at the end of the grid is the rest of a long cave.
    const beyond = mix(far.light, smoothstep(0, DARK, far.light), far.afar);
    return mix(near.light, mix(beyond, 1, far.atRim), near.afar.max(near.atRim));
  }

  /** `afar` and `atRim` grow to 1 as the light ceases to be that of the surface itself. */
  private read(
    { texture, origin, spacing }: LightCascade,
    distance: Node<'float'>,
  ): Record<'light' | 'afar' | 'atRim', Node<'float'>> {
    // From view space, on the CPU: positions in the world are too coarse far from the origin.
    const [matrix, placing] = [new Matrix4(), new Matrix4()];
    const toGrid = uniform(matrix)
      .setGroup(renderGroup)
      .onRenderUpdate(({ camera }) => {
        matrix.multiplyMatrices(this.matrixWorld, placing.makeScale(spacing, spacing, spacing).setPosition(origin));
        return matrix.invert().multiply((camera as Camera).matrixWorld);
      });
    const samplesPerUnit = uniform(1)
      .setGroup(renderGroup)
      .onRenderUpdate(() => 1 / (spacing * this.matrixWorld.getMaxScaleOnAxis()));
    const fromEye = distance.mul(samplesPerUnit).toVar();
    const inReach = positionView.mul(float(CASCADE_REACH).div(fromEye).min(1));
    const inFront = inReach.add(normalViewGeometry.mul(float(STAND_OFF).div(samplesPerUnit)));
    const place = toGrid.mul(vec4(inFront, 1)).xyz.toVar();
    // The grid lags behind a fast camera.
    const fromMiddle = place.sub((GRID_SIDE - 1) / 2).abs();
    const atRim = smoothstep(GRID_SIDE / 2 - 6, GRID_SIDE / 2 - 3, fromMiddle.x.max(fromMiddle.y).max(fromMiddle.z));
    const afar = smoothstep(BLEND_FROM * CASCADE_REACH, CASCADE_REACH, fromEye);
    return { light: texture3D(texture, place.add(0.5).div(GRID_SIDE), 0).r, afar, atRim };
  }
}
