// What every surface needs to know of the pixel that is being shaded.
import type { Texture } from 'three';
import { float, smoothstep, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { Vec3 } from '../../../core/geometry.js';
import { type Detail, type Placing, Projector, projectionShares } from '../projection.js';
import type { MapName } from '../textures/recipes.js';
import type { Ground } from './ground.js';
import { readVertical, type Vertical } from './vertical.js';

export interface Setting {
  maps: Texture;
  beds: Texture;
  center?: Vec3;
  isLow: boolean;
  /** From 0 in the dark to 1 under the open sky. */
  daylight?: Node<'float'>;
}

export interface Look {
  color: Node<'vec3'>;
  /** The gradient of the bumps. */
  slope: Node<'vec3'>;
  roughness: Node<'float'>;
  /** Within ±1. At a border, a surface shows first where this is high. */
  height: Node<'float'>;
  metalness?: Node<'float'>;
}

/** A map has faded out this many of its tiles away: beyond them the eye would see it repeat. */
const REACH_TILES = 22;
const LOW_REACH_TILES = 12;

export const weighted = (...terms: [Node<'float'>, number][]): Node<'float'> =>
  terms.map(([node, weight]): Node<'float'> => node.mul(weight)).reduce((sum, term) => sum.add(term));

/** No map's size is a multiple of another's, so their sum never repeats. Make it inside a shader function. */
export class Site {
  readonly projector: Projector;
  readonly vertical: Vertical;
  readonly daylight: Node<'float'>;
  /** The cosine of the slope. */
  readonly flatness: Node<'float'>;
  /** Of the three projections, for this slope and for level ground here. */
  readonly shares: Node<'vec3'>;
  readonly levelShares: Placing['shares'];
  /** Soft lumps of about 100 m, and of about 8 m. */
  readonly regions: Detail;
  readonly patches: Detail;
  /** The relief of a mountainside, at about 150 m and 20 m. It is zero on level ground with no rock. */
  readonly crags: Detail;
  readonly boulders: Detail;
  private readonly bend: Node<'vec3'>;

  constructor(
    readonly setting: Setting,
    readonly ground: Ground,
    readonly normal: Node<'vec3'>,
    stony: Node<'float'>,
  ) {
    const { maps, center, isLow, daylight } = setting;
    const projector = new Projector(maps);
    this.projector = projector;
    this.vertical = readVertical(center);
    this.daylight = (daylight ?? float(1)).toVar();
    this.flatness = (center ? normal.dot(this.vertical.up) : normal.y).toVar();
    this.shares = projectionShares(normal, isLow ? 0.85 : 0.68);
    this.levelShares = center ? projectionShares(this.vertical.up, 0.6) : 'above';

    // A bend must depend on the place alone. If it changed with the slope, it would smear what it bends.
    this.regions = projector.detail('lumps', 1930, { shares: this.levelShares });
    const wideBend = vec3(13, 0, 8).mul(this.regions.height).toVar();
    const patches = { bend: wideBend, strength: projector.within(3400) };
    const level = projector.detail('lumps', 137, { ...patches, shares: this.levelShares });
    this.patches = center ? projector.detail('lumps', 137, { ...patches, shares: this.shares }) : level;
    this.bend = wideBend.add(vec3(-0.6, 0.25, 1).mul(level.height)).toVar();

    const rugged = smoothstep(0.84, 0.95, this.flatness).oneMinus().max(stony.mul(0.7)).toVar();
    const wide = { shares: this.shares, bend: wideBend };
    this.crags = projector.detail('crags', 1310, { ...wide, strength: rugged });
    this.boulders = projector.detail('crags', 197, {
      ...wide,
      strength: rugged.mul(projector.within(isLow ? 2000 : 5000)),
    });
  }

  /** A map with tiles of `metres`, which fades out with distance. */
  detail(name: MapName, metres: number, shares: Placing['shares'] = this.shares): Detail {
    const strength = this.projector.within(metres * (this.setting.isLow ? LOW_REACH_TILES : REACH_TILES));
    return this.projector.detail(name, metres, { shares, strength, bend: this.bend });
  }
}
