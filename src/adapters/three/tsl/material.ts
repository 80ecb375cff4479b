import {
  context,
  Fn,
  float,
  highpModelViewMatrix,
  mat3,
  mix,
  normalGeometry,
  smoothstep,
  varying,
  vec3,
} from 'three/tsl';
import { MeshStandardNodeMaterial, type Node } from 'three/webgpu';
import { checkChoice, checkFinite, checkMembers, checkVec3, invalid } from '../../../base/check.js';
import type { Vec3 } from '../../../base/maths/vector.js';
import type { World } from '../../../world/types.js';
import { Rest } from './rest-pose.js';
import type { Skylight } from './skylight.js';
import { total } from './surfaces/blending.js';
import { isStone, layer } from './surfaces/compose.js';
import { createPalette, type Palette, type Surface } from './surfaces/palette.js';
import { type Setting, Site } from './surfaces/shading-point.js';
import { groundReader } from './surfaces/vertex-data.js';
import { createBeds, createMaps } from './textures/generated.js';
import type { TerrainMaps } from './textures/supplied.js';

export interface TerrainMaterialOptions {
  /** How to draw a material, by its name. Default: guessed from the name, and 'rock' if it gives no hint. */
  surfaces?: Record<string, Surface>;
  /** Your own textures, by the name of a material or of a surface. A material's name comes first. At most 12. */
  maps?: Record<string, TerrainMaps>;
  /** Darkens caves, and keeps grass out of them. */
  skylight?: Skylight;
  /** Of a round world: up points away from it. Default: up is +y. */
  center?: Vec3;
  /** The ground is wet up to just above this height, or this distance from `center`. Default: it is dry. */
  seaLevel?: number;
  /** 'medium' has no anisotropic filtering. 'low' also has one projection a pixel, and less detail. Default 'high'. */
  quality?: 'low' | 'medium' | 'high';
}

const OPTIONS = ['surfaces', 'maps', 'skylight', 'center', 'seaLevel', 'quality'];
const ANISOTROPY = { low: 1, medium: 1, high: 4 };

/** From 0 to 1. Waves reach about half a metre up the shore. */
function wetness({ vertical, patches }: Site, seaLevel?: number): Node<'float'> {
  if (seaLevel === undefined) return float(0);
  const aboveSea = vertical.height((height) => height - seaLevel);
  return smoothstep(0.3, 0.75, aboveSea.add(patches.height.mul(0.3)))
    .oneMinus()
    .toVar();
}

/** One function gives all, as its branches are shared. The columns: colour; normal; roughness, metalness, occlusion. */
function shade(palette: Palette, setting: Setting, smoothNormal: Node<'vec3'>, seaLevel?: number): Node<'vec3'>[] {
  const readGround = groundReader(palette);
  const columns = Fn(() => {
    const [ground, normal] = [readGround(), smoothNormal.normalize().toVar()];
    const stony = total(ground.shares.filter((_, index) => isStone(palette.coats[index])));
    const site = new Site(setting, ground, normal, stony);
    const { color, slope, roughness, metalness = float(0) } = layer(site, palette.coats);
    const wet = wetness(site, seaLevel);
    // A vertex measures its hollow within one voxel, which says nothing of a large triangle.
    const openness = ground.occlusion.mul(site.projector.within(240)).mul(-0.5).add(1).toVar();
    return mat3(
      // Occlusion dims direct light a little too, so that hollows read as hollows in a scene without shadows.
      color.min(1).mul(openness.mul(mix(1, 0.55, wet))),
      normal.sub(slope.sub(normal.mul(slope.dot(normal)))),
      vec3(roughness.mul(mix(1, 0.5, wet)), metalness, openness.mul(site.daylight)),
    );
  })().toVar();
  return [vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)].map((axis) => columns.mul(axis));
}

/** A triplanar material for a `TerrainView` of `world`. Its `dispose` frees the textures that it made. */
export function createTerrainMaterial(world: World, options: TerrainMaterialOptions = {}): MeshStandardNodeMaterial {
  if (!Array.isArray(world?.materials)) throw invalid('world', 'the result of `await createWorld()`', world);
  const { surfaces = {}, maps = {}, skylight, seaLevel, quality = 'high' } = checkMembers(options, 'options', OPTIONS);
  const center = options.center === undefined ? undefined : checkVec3(options.center, 'center');
  if (seaLevel !== undefined) checkFinite(seaLevel, 'seaLevel');
  if (skylight !== undefined && !skylight?.node?.isNode) throw invalid('skylight', 'a Skylight', skylight);
  const anisotropy = ANISOTROPY[checkChoice(quality, 'quality', ['low', 'medium', 'high'])];
  const palette = createPalette(world.materials, surfaces, maps, anisotropy);
  const generated = { maps: createMaps(anisotropy), beds: createBeds() };
  const [rest, smoothNormal] = [new Rest(), varying(normalGeometry)];
  const setting = { ...generated, position: rest.position, center, isLow: quality === 'low', daylight: skylight?.node };
  const [color, normal, finish] = shade(palette, setting, smoothNormal, seaLevel);

  const material = new MeshStandardNodeMaterial({ name: 'karst terrain' });
  material.colorNode = color;
  material.normalNode = rest.normalToView(normal, smoothNormal);
  material.roughnessNode = finish.x;
  material.metalnessNode = finish.y;
  material.aoNode = finish.z;
  // The classic renderer has no `highPrecision` for the view to turn on, so the material asks for it.
  material.contextNode = context({ modelViewMatrix: highpModelViewMatrix });
  material.addEventListener('dispose', () => {
    const supplied = palette.coats.flatMap(({ maps }) => (maps ? [maps.colors, maps.normals] : []));
    for (const texture of new Set([palette.texture, ...Object.values(generated), ...supplied])) texture.dispose();
  });
  return material;
}
