// The arch and the tower, as fields. Each leans a little, and narrows to an "ankle" above each foot, so that a blast
// there topples it.
import { type Field, field, type Vec3 } from 'karst';
import { type Quaternion, Vector3 } from 'three/webgpu';

const { abs, add, cellular, curve, max, mul, simplex3, smoothMax, smoothMin, sqrt, sub, warp } = field;

/** In metres: from the arch's middle to each foot, and how far above a foot its ankle is. */
export const [HALF_SPAN, ANKLE] = [43, 7];
/** Points inside each landmark, as metres across and up. Other ground at these points would prop it up. */
export const ARCH_CORE = [-1, 1].flatMap((side) => [
  [44 * side, 22],
  [40 * side, 42],
  [14 * side, 52],
]);
export const TOWER_CORE = [
  [0, 22],
  [0, 38],
  [0, 52],
];

export interface LandmarkSite {
  /** At the mean height of the feet. */
  origin: Vec3;
  /** Its +y is up, and its +z faces the start. */
  frame: Quaternion;
  /** Metres that the right foot stands above the origin, and the left one below. */
  tilt: number;
  /** Metres under the origin at which all of it is in the ground. */
  depth: number;
}

export interface LandmarkFields {
  /** The solid extends downward without end. */
  density: Field;
  /** In metres above the origin. */
  height: Field;
}

/** The site's local coordinates as fields: across, up and forward, in metres. */
function axesOf({ origin, frame }: LandmarkSite): Field[] {
  const [x, y, z] = [sub(field.x, origin.x), sub(field.y, origin.y), sub(field.z, origin.z)];
  return [0, 1, 2].map((axis) => {
    const along = new Vector3().setComponent(axis, 1).applyQuaternion(frame);
    return add(mul(x, along.x), mul(y, along.y), mul(z, along.z));
  });
}

const hypot = (a: Field, b: Field): Field => sqrt(add(mul(a, a), mul(b, b)));

/** Hard beds stand out, and the soft ones under them are cut back. */
const LEDGES = [-9, -2, 3, 12, 16.5, 23, 27, 34, 40.5, 45, 51, 57, 62].flatMap((base, i): [number, number][] => [
  [base - 1.2, 0.5 + 0.35 * (i % 3)],
  [base, -0.7 - 0.4 * (i % 2)],
  [base + 1.8, -0.5],
]);

/** Adds ledges, upright joints, lumps and a spreading foot, but spares the ankle. `rise` is from the foot. */
function weather(body: Field, height: Field, rise: Field): Field {
  const ledges = curve(add(height, simplex3({ wavelength: 45, amplitude: 1.3, salt: 1 })), LEDGES);
  const patchy = add(0.85, simplex3({ wavelength: 21, amplitude: 0.6, salt: 2 }));
  const blocks = warp(cellular({ wavelength: 13, output: 'edge', salt: 3 }), { y: mul(field.y, -0.62) });
  const joints = curve(blocks, [
    [0, 1.1],
    [0.22, -0.1],
    [1, -0.9],
  ]);
  const lumps = simplex3({ wavelength: 30, amplitude: 1.7, octaves: 3, gain: 0.42, salt: 4 });
  const strength = curve(rise, [
    [0, 1],
    [ANKLE - 2, 0.4],
    [ANKLE + 2, 0.4],
    [18, 1],
  ]);
  const spread = curve(rise, [
    [-40, 12],
    [-4, 6],
    [0, 3],
    [3, 0.8],
    [ANKLE, 0],
  ]);
  return sub(add(body, mul(strength, add(mul(ledges, patchy), joints, lumps))), spread);
}

export function arch(site: LandmarkSite): LandmarkFields {
  const [across, height, forward] = axesOf(site);
  const rise = sub(
    height,
    curve(across, [
      [-36, -site.tilt],
      [36, site.tilt],
    ]),
  );
  const top = curve(across, [
    [-56, 57],
    [-44, 66],
    [-27, 65],
    [-19, 61],
    [8, 60],
    [30, 57],
    [38, 51],
    [56, 43],
  ]);
  const flanks = sub(
    abs(across),
    curve(rise, [
      [ANKLE, 47.5],
      [14, 48.5],
      [26, 53],
      [40, 53],
      [66, 47],
    ]),
  );
  const opening = sub(39, hypot(across, mul(max(sub(rise, 12), 0), 1.13)));
  const thickness = curve(rise, [
    [ANKLE, 4.3],
    [22, 7.5],
    [38, 8.5],
    [50, 6.5],
    [66, 6],
  ]);
  const faces = sub(abs(sub(forward, mul(max(sub(rise, ANKLE), 0), 0.14))), thickness);
  const body = smoothMax(smoothMax(smoothMax(flanks, sub(rise, top), 5), opening, 2), faces, 3.5);
  return { density: weather(body, height, rise), height };
}

/** A hoodoo: a waisted column under a cap. */
export function tower(site: LandmarkSite): LandmarkFields {
  const [across, height, forward] = axesOf(site);
  const fromAxis = hypot(add(across, mul(max(sub(height, ANKLE), 0), 0.09)), forward);
  const girth = curve(height, [
    [ANKLE, 4.2],
    [12, 5],
    [20, 8],
    [28, 8],
    [33, 5.8],
    [39, 6.6],
    [46, 5],
    [52, 4.8],
  ]);
  const column = max(sub(fromAxis, girth), sub(height, 53));
  const cap = smoothMax(sub(fromAxis, 10), sub(abs(sub(height, 54)), 4), 3);
  return { density: weather(smoothMin(column, cap, 1.5), height, height), height };
}
