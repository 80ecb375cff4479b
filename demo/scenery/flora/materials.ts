// The generated layers' stock materials, remade with wind, soft edges and the darkness of caves.
import type { Skylight } from 'karst/three/tsl';
import {
  float,
  normalViewGeometry,
  positionGeometry,
  positionLocal,
  positionView,
  positionViewDirection,
  smoothstep,
  time,
  uniform,
  vec3,
} from 'three/tsl';
import { DoubleSide, type MeshLambertMaterial, MeshLambertNodeMaterial, type Node } from 'three/webgpu';
import type { FloraKind } from './habitats.js';

interface FloraMaterialOptions {
  readonly kind: FloraKind;
  readonly level: number;
  readonly skylight: Skylight;
  /** The distance in metres at which this level ends, if it is the last. Otherwise null. */
  readonly endsAt: number | null;
}

/** The level of a tree that is only a picture. */
export const CARDS = 2;

const SCATTERED_LIGHT = 1.6;

/** In metres: how far the wind moves a point, for each metre that it lies from the root. */
const PLIANCY: Record<FloraKind, number> = {
  conifers: 0.008,
  broadleaves: 0.012,
  palms: 0.02,
  shrubs: 0.03,
  rocks: 0,
  grass: 0.14,
  flowers: 0.1,
};

/** Gusts roll across the land, and leaves flutter within them. */
function wind(pliancy: number): Node<'vec3'> {
  const gust = positionLocal
    .dot(vec3(0.13, 0.02, 0.07))
    .sub(time.mul(1.3))
    .sin();
  const flutter = positionLocal
    .dot(vec3(1.1, 0.7, 1.5))
    .add(time.mul(3.1))
    .sin();
  const reach = positionGeometry.y.max(0).mul(uniform(pliancy));
  return vec3(0.9, 0, 0.45).mul(gust.mul(0.7).add(flutter.mul(0.3)).mul(reach));
}

export function createFloraMaterial(
  stock: MeshLambertMaterial,
  { kind, level, skylight, endsAt }: FloraMaterialOptions,
): MeshLambertNodeMaterial {
  const { map, alphaTest, side } = stock;
  const material = new MeshLambertNodeMaterial({ name: `${kind} ${level}`, map, alphaTest, side, vertexColors: true });
  material.aoNode = skylight.node;
  if (kind === 'rocks') return Object.assign(material, { bumpMap: stock.bumpMap, bumpScale: stock.bumpScale });

  // Leaves pass light on to each other, so they are less dark in the shade than stone is.
  // The skylight does not reach as far as the cards.
  material.aoNode = level >= CARDS ? float(SCATTERED_LIGHT) : skylight.node.mul(SCATTERED_LIGHT);
  material.alphaToCoverage = alphaTest > 0;
  if (level >= CARDS) {
    material.normalNode = normalViewGeometry.add(positionViewDirection.mul(0.35)).normalize();
    return material;
  }
  // Both faces of a leaf are lit as the crown is.
  material.side = DoubleSide;
  material.normalNode = normalViewGeometry;
  material.positionNode = positionLocal.add(wind(PLIANCY[kind]));
  if (endsAt && (kind === 'grass' || kind === 'flowers')) {
    // Blades wear away with distance, so there is nothing left to see when a tuft goes.
    const left = smoothstep(0.4, 0.95, positionView.length().div(uniform(endsAt))).oneMinus();
    material.opacityNode = left.mul(1 - alphaTest).add(alphaTest);
  }
  return material;
}
