// What every surface needs to know of the pixel that is being shaded.
import type { Texture } from 'three';
import { float, mix, smoothstep, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { Vec3 } from '../../../../base/maths/vector.js';
import type { MapName } from '../textures/generators.js';
import { blendedPlanes, type Detail, FROM_ABOVE, nearestPlane, type Plane, Projector } from './projection.js';
import type { Ground } from './vertex-data.js';
import { readVertical, type Vertical } from './vertical.js';

export interface Setting {
  maps: Texture;
  beds: Texture;
  /** Of the point that is being shaded, from the object's own position. */
  position: Node<'vec3'>;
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
const REACH_TILES = 28;
const LOW_REACH_TILES = 12;
/** In metres. Further off, a crease is a few pixels wide, and coarse triangles would show. */
const CREASE_REACH = 150;

/**
 * At a crease, as round the foot of a wall, the vertices' normals face up on a triangle that is upright. A texture that
 * followed them would be laid on from above, in streaks. So the triangle's own normal takes over from 11° to 24° apart.
 */
function facingOf(projector: Projector, smooth: Node<'vec3'>): Node<'vec3'> {
  const [across, down] = projector.steps.map((step) => step.div(step.length().max(1e-12)));
  const perpendicular = across.cross(down).toVar();
  const facet = perpendicular.div(perpendicular.length().max(1e-12)).toVar();
  const cosine = facet.dot(smooth).toVar();
  const share = smoothstep(0.91, 0.98, cosine.abs()).oneMinus().mul(projector.within(CREASE_REACH));
  // The small part of `smooth` that is left keeps the sum from being zero.
  return mix(smooth, facet.mul(cosine.sign()), share.mul(0.99)).normalize().toVar();
}

export const weighted = (...terms: [Node<'float'>, number][]): Node<'float'> =>
  terms.map(([node, weight]): Node<'float'> => node.mul(weight)).reduce((sum, term) => sum.add(term));

/** No map's size is a multiple of another's, so their sum never repeats. Make it inside a shader function. */
export class Site {
  readonly projector: Projector;
  readonly vertical: Vertical;
  readonly daylight: Node<'float'>;
  /** Which way the ground faces, for the choice of textures. Lighting uses the smooth normal. */
  readonly normal: Node<'vec3'>;
  /** The cosine of the slope. */
  readonly flatness: Node<'float'>;
  /** The projections for this slope, and for level ground here. */
  readonly planes: Plane[];
  readonly levelPlanes: Plane[];
  /** Soft lumps of about 100 m, and of about 8 m. */
  readonly regions: Detail;
  readonly patches: Detail;
  /** 0 on level ground with no rock, where there are no crags, up to 1 on a steep slope. */
  readonly rugged: Node<'float'>;
  /** The relief of a mountainside, at about 150 m and 20 m. */
  readonly crags: Detail;
  readonly boulders: Detail;
  private readonly bend: Node<'vec3'>;

  constructor(
    readonly setting: Setting,
    readonly ground: Ground,
    smoothNormal: Node<'vec3'>,
    stony: Node<'float'>,
  ) {
    const { maps, position, center, isLow, daylight } = setting;
    const projector = new Projector(maps, position);
    const normal = facingOf(projector, smoothNormal);
    this.projector = projector;
    this.normal = normal;
    this.vertical = readVertical(position, center);
    this.daylight = (daylight ?? float(1)).toVar();
    this.flatness = (center ? normal.dot(this.vertical.up) : normal.y).toVar();
    this.planes = isLow ? nearestPlane(normal) : blendedPlanes(normal);
    this.levelPlanes = center ? blendedPlanes(this.vertical.up) : FROM_ABOVE;

    // A bend must depend on the place alone. If it changed with the slope, it would smear what it bends.
    this.regions = projector.detail('lumps', 1930, { planes: this.levelPlanes });
    const wideBend = vec3(9, 0, 6).mul(this.regions.height).toVar();
    const patches = { bend: wideBend, strength: projector.within(3400) };
    const level = projector.detail('lumps', 137, { ...patches, planes: this.levelPlanes });
    this.patches = center ? projector.detail('lumps', 137, { ...patches, planes: this.planes }) : level;
    this.bend = wideBend.add(vec3(-0.4, 0.1, 0.65).mul(level.height)).toVar();

    const rugged = smoothstep(0.84, 0.95, this.flatness).oneMinus().max(stony.mul(0.7)).toVar();
    this.rugged = rugged;
    const wide = { planes: this.planes, bend: wideBend };
    this.crags = projector.detail('crags', 1310, { ...wide, strength: rugged });
    this.boulders = projector.detail('crags', 197, {
      ...wide,
      strength: rugged.mul(projector.within(isLow ? 2000 : 5000)),
    });
  }

  /** A map with tiles of `metres`, which fades out with distance. */
  detail(name: MapName, metres: number, planes = this.planes): Detail {
    const strength = this.projector.within(metres * (this.setting.isLow ? LOW_REACH_TILES : REACH_TILES));
    return this.projector.detail(name, metres, { planes, strength, bend: this.bend });
  }
}
