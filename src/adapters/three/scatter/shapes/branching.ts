// Builds a tree or a shrub whose limbs end in clumps of leafy cards.
import { Color, MathUtils, Vector3 } from 'three';
import { randomSequence } from '../../../../base/maths/random.js';
import { outlineOf, type TreeParts } from './impostor.js';
import {
  bearing,
  FOLIAGE,
  GOLDEN_ANGLE,
  PlantMesh,
  paintBark,
  pointOnSphere,
  sum,
  type TubeJoint,
  UP,
} from './plant-mesh.js';
import { paintSpray, type Spray } from './spray.js';
import { TextureCanvas } from './texture-canvas.js';

/** Lengths are in metres. */
export interface Species {
  readonly seed: number;
  /** The side of the texture, in texels. */
  readonly side: number;
  /** A dead tree has none, and ends in bare twigs. */
  readonly spray?: Spray;
  readonly bark: number;
  readonly marks?: Parameters<typeof paintBark>[3];
  /** A shrub has none. `crook` is how far it wanders, and `upperTint` colours its bark from halfway up. */
  readonly trunk?: { readonly radius: number; readonly crook: number; readonly upperTint?: Color };
  /** The heights between which limbs end, and how far they reach at most. */
  readonly crown: readonly [bottom: number, top: number];
  readonly spread: number;
  /** Where the crown is widest, from 0 at its bottom to 1 at its top. */
  readonly waist: number;
  readonly limbs: number;
  /** How far a limb rises for each metre that it reaches out. */
  readonly climb: number;
  readonly clumpRadius: number;
  /** A clump's height over its width. */
  readonly clumpHeight: number;
  /** The cards or twigs of a limb, near by and in the middle distance. */
  readonly cards: readonly [near: number, middle: number];
}

/** The clumps of one tree range from bluish to yellowish. */
const [COOL, WARM] = [new Color(0.88, 0.97, 1.05), new Color(1.16, 1.04, 0.9)];

function trunkAt({ trunk, crown, seed }: Species, y: number): Vector3 {
  const [share, crook] = [y / crown[1], trunk?.crook ?? 0];
  return new Vector3(crook * share * Math.sin(7 * share + seed), y, crook * share * Math.cos(5 * share + seed));
}

function trunkJoint(species: Species, y: number): TubeJoint {
  const { radius = 0, upperTint = new Color(1, 1, 1) } = species.trunk ?? {};
  const share = y / species.crown[1];
  const flare = y < 0 ? 1.7 : 1;
  const tint = new Color(1, 1, 1).lerp(upperTint, MathUtils.smoothstep(share, 0.15, 0.5));
  return [
    trunkAt(species, y),
    radius * flare * (1.05 - 0.95 * Math.max(share, 0) ** 1.3),
    tint.multiplyScalar(y < 0 ? 0.6 : 1),
  ];
}

function addClump(
  mesh: PlantMesh,
  species: Species,
  center: Vector3,
  radius: number,
  cards: number,
  random: () => number,
): void {
  const { crown, spread, clumpRadius, clumpHeight } = species;
  const crownMiddle = sum([UP, (crown[0] + crown[1]) / 2]);
  const crownSize = new Vector3(spread, (crown[1] - crown[0]) / 2, spread).addScalar(clumpRadius / 2);
  const turn = 7 * random();
  const tint = new Color().lerpColors(COOL, WARM, random()).multiplyScalar(0.85 + 0.3 * random());
  // Fewer cards must each be larger, to fill the same clump.
  const size = 1.45 / cards ** 0.3;
  for (let card = 0; card < cards; card++) {
    const out = pointOnSphere(card, cards, -0.7, turn);
    const facing = new Vector3(random(), random(), random()).subScalar(0.5).multiplyScalar(1.6).add(out).normalize();
    const across = bearing(7 * random())
      .cross(facing)
      .normalize();
    const along = facing.clone().cross(across);
    const offset = (0.4 + 0.35 * random()) * (1 - 1 / cards);
    const add = (u: number, v: number): number => {
      const inClump = sum([out, offset], [across, (2 * u - 1) * size], [along, (2 * v - 1) * size]);
      const position = inClump.clone().multiplyScalar(radius);
      position.setY(position.y * clumpHeight).add(center);
      const inCrown = position.clone().sub(crownMiddle).divide(crownSize);
      const exposure = 0.5 + 0.42 * Math.min(1, inCrown.lengthSq()) + 0.2 * inClump.y + 0.12 * inCrown.y;
      const normal = sum([inClump, 0.55], [inCrown, 0.8], [UP, 0.5]);
      return mesh.vertex(
        position,
        normal,
        [u * FOLIAGE, 0.5 + (v - 0.5) * FOLIAGE],
        tint.clone().multiplyScalar(Math.max(0.3, exposure)),
      );
    };
    mesh.fan(add(0, 0), add(1, 0), add(1, 1), add(0, 1));
  }
}

function addTwigs(mesh: PlantMesh, [elbow, girth]: TubeJoint, tip: Vector3, twigs: number, random: () => number): void {
  for (let twig = 0; twig < twigs; twig++) {
    const root = elbow.clone().lerp(tip, twig / twigs);
    const end = sum([root, 0.3], [tip, 0.7], [pointOnSphere(twig, twigs, -0.6, 7 * random()), 0.4 + 0.5 * random()]);
    mesh.tube(
      [
        [root, 0.5 * girth, 0.9],
        [end, 0.008, 1.1],
      ],
      3,
    );
  }
}

/** The limbs take their own random numbers, so that they are the same at both levels. */
function buildTree(species: Species, isNear: boolean): PlantMesh {
  const { seed, spray, trunk, crown, spread, waist, limbs, climb, clumpRadius, cards } = species;
  const [mesh, shape, random] = [new PlantMesh(), randomSequence(seed), randomSequence(~seed)];
  if (trunk) {
    const shares = isNear ? [0.03, 0.2, 0.37, 0.55, 0.75, 1] : [0.5, 1];
    mesh.tube(
      [-1.2, ...shares.map((share) => share * crown[1])].map((y) => trunkJoint(species, y)),
      isNear ? 7 : 3,
    );
  }
  for (let limb = 0; limb < limbs; limb++) {
    const rise = (limb + 0.9 * shape()) / limbs;
    const fromWaist = rise < waist ? 0.8 * (1 - rise / waist) : (rise - waist) / (1 - waist);
    const reach = spread * Math.sqrt(1 - fromWaist ** 1.6) * (0.55 + 0.5 * shape());
    const y = MathUtils.lerp(crown[0], crown[1], rise);
    const tip = sum([trunkAt(species, y), 1], [bearing(limb * GOLDEN_ANGLE + 1.2 * shape()), reach]);
    const radius = clumpRadius * (0.75 + 0.5 * shape());
    const [root, girth, tint] = trunkJoint(species, Math.max(y - climb * reach, 0.7 * y));
    const elbow = root
      .clone()
      .lerp(tip, 0.55)
      .addScaledVector(UP, -0.1 * reach);
    const joints: TubeJoint[] = [
      [root, 0.42 * girth, tint],
      [elbow, 0.24 * girth, tint],
      [tip, 0.015, 0.6],
    ];
    if (trunk && (isNear || !spray)) mesh.tube(isNear ? joints : [joints[0], joints[2]], 3);
    const count = cards[isNear ? 0 : 1];
    const inner = Math.floor(count / 3);
    if (!spray) addTwigs(mesh, joints[1], tip, count, random);
    else if (!isNear) addClump(mesh, species, tip.lerp(elbow, 0.2), 1.1 * radius, count, random);
    else {
      addClump(mesh, species, tip, radius, count - inner, random);
      addClump(mesh, species, sum([elbow, 0.7], [tip, 0.3], [UP, 0.3 * radius]), 0.7 * radius, inner, random);
    }
  }
  return mesh;
}

export function branching(species: Species): TreeParts {
  const [canvas, random] = [new TextureCanvas(species.side), randomSequence(species.seed)];
  if (species.spray) paintSpray(canvas, species.spray, random);
  paintBark(canvas, species.bark, random, species.marks);
  const near = buildTree(species, true);
  return { canvas, near, middle: buildTree(species, false), outline: outlineOf(near) };
}
