// What every surface's shader needs to know about the pixel that is being shaded.
import type { Texture } from 'three';
import { float, mix, normalViewGeometry, positionViewDirection, smoothstep, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { Vec3 } from '../../../../base/maths/vector.js';
import type { MapName } from '../../../../features/textures/generators.js';
import {
  blendedPlanes,
  type DetailSample,
  FROM_ABOVE,
  nearestPlane,
  type ProjectionPlane,
  Projector,
} from './projection.js';
import type { VertexData } from './vertex-data.js';
import { readVertical, type Vertical } from './vertical.js';

export interface ShaderInputs {
  maps: Texture;
  beds: Texture;
  /** The point that is being shaded, relative to the object's `position`. */
  position: Node<'vec3'>;
  center?: Vec3;
  /** True at the quality 'low'. */
  isLow: boolean;
  /** From 0 in the dark to 1 under the open sky. */
  daylight?: Node<'float'>;
}

export interface SurfaceSample {
  color: Node<'vec3'>;
  /** The gradient of the bumps. */
  slope: Node<'vec3'>;
  roughness: Node<'float'>;
  /** Within ±1. At a border, a surface shows first where this is high. */
  height: Node<'float'>;
  metalness?: Node<'float'>;
  /** The light that the surface gives off. */
  emission?: Node<'vec3'>;
}

/** A map fades out at this many of its tiles from the camera, because further off it would be seen to repeat. */
const REACH_TILES = 28;
const LOW_REACH_TILES = 12;
/**
 * How far away creases are corrected, in metres. Beyond this they are a few pixels wide, and coarse triangles would
 * show.
 */
const CREASE_REACH = 150;

/**
 * At a crease, as round the foot of a wall, the vertices' normals face up on a triangle that is upright. A texture that
 * followed them would be laid on from above, in streaks. So the triangle's own normal takes over from 11° to 24° apart.
 */
function facingOf(projector: Projector, smooth: Node<'vec3'>): Node<'vec3'> {
  const [across, down] = projector.steps;
  const perpendicular = across.cross(down).toVar();
  const facet = perpendicular.mul(perpendicular.lengthSq().max(1e-30).inverseSqrt()).toVar();
  const cosine = facet.dot(smooth).toVar();
  const share = smoothstep(0.91, 0.98, cosine.abs()).oneMinus().mul(projector.within(CREASE_REACH));
  // The small part of `smooth` that is left keeps the sum from being zero.
  return mix(smooth, facet.mul(cosine.sign()), share.mul(0.99)).normalize().toVar();
}

export const weighted = (...terms: [Node<'float'>, number][]): Node<'float'> =>
  terms.map(([node, weight]): Node<'float'> => node.mul(weight)).reduce((sum, term) => sum.add(term));

/** Construct this inside a shader function. No map's size is a multiple of another's, so their sum never repeats. */
export class ShadingPoint {
  readonly projector: Projector;
  readonly vertical: Vertical;
  readonly daylight: Node<'float'>;
  /** Which way the ground faces, for the choice of textures. Lighting uses the smooth normal. */
  readonly normal: Node<'vec3'>;
  /** The cosine of the slope. */
  readonly flatness: Node<'float'>;
  /** The projections for this slope, and for level ground here. */
  readonly planes: ProjectionPlane[];
  readonly levelPlanes: ProjectionPlane[];
  /** Soft lumps of about 100 m, and of about 8 m. */
  readonly regions: DetailSample;
  readonly patches: DetailSample;
  /** 0 on level ground with no rock, where there are no crags, up to 1 on a steep slope. */
  readonly rugged: Node<'float'>;
  /** The relief of a mountainside, at about 150 m and 20 m. */
  readonly crags: DetailSample;
  readonly boulders: DetailSample;
  /** In view space. They are read here, since the lights share them and must not find them made in a surface's branch. */
  readonly viewNormal = normalViewGeometry.toVar();
  readonly towardEye = positionViewDirection.toVar();
  private readonly warp: Node<'vec3'>;

  constructor(
    readonly inputs: ShaderInputs,
    readonly vertexData: VertexData,
    smoothNormal: Node<'vec3'>,
    stony: Node<'float'>,
  ) {
    const { maps, position, center, isLow, daylight } = inputs;
    const projector = new Projector(maps, position);
    const normal = facingOf(projector, smoothNormal);
    this.projector = projector;
    this.normal = normal;
    this.vertical = readVertical(position, center);
    this.daylight = (daylight ?? float(1)).toVar();
    this.flatness = (center ? normal.dot(this.vertical.up) : normal.y).toVar();
    this.planes = isLow ? nearestPlane(normal) : blendedPlanes(normal);
    this.levelPlanes = center ? blendedPlanes(this.vertical.up) : FROM_ABOVE;

    // A warp must depend on the position alone. If it changed with the slope, it would smear the maps that it warps.
    this.regions = projector.detail('lumps', 1930, { planes: this.levelPlanes });
    const wideWarp = vec3(9, 0, 6).mul(this.regions.height).toVar();
    const patches = { warp: wideWarp, strength: projector.within(3400) };
    const level = projector.detail('lumps', 137, { ...patches, planes: this.levelPlanes });
    this.patches = center ? projector.detail('lumps', 137, { ...patches, planes: this.planes }) : level;
    this.warp = wideWarp.add(vec3(-0.4, 0.1, 0.65).mul(level.height)).toVar();

    const rugged = smoothstep(0.84, 0.95, this.flatness).oneMinus().max(stony.mul(0.7)).toVar();
    this.rugged = rugged;
    const wide = { planes: this.planes, warp: wideWarp };
    this.crags = projector.detail('crags', 1310, { ...wide, strength: rugged });
    this.boulders = projector.detail('crags', 197, {
      ...wide,
      strength: rugged.mul(projector.within(isLow ? 2000 : 5000)),
    });
  }

  /** A map with tiles of `metres`, which fades out with distance. */
  detail(name: MapName, metres: number, planes = this.planes): DetailSample {
    const strength = this.projector.within(metres * (this.inputs.isLow ? LOW_REACH_TILES : REACH_TILES));
    return this.projector.detail(name, metres, { planes, strength, warp: this.warp });
  }
}
