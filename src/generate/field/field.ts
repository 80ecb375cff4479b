// `field`: the public builders of field graphs.
import { checkMembers } from '../../base/check.js';
import type { Vec3 } from '../../base/maths/vector.js';
import { type CellularOptions, type Field, type NoiseOptions, type Op, readNode } from './graph.js';
import type { HeightmapOptions } from './heights.js';

const NOISE_OPTIONS = ['wavelength', 'amplitude', 'octaves', 'gain', 'lacunarity', 'style', 'salt'];

const node = (op: Op, args: Field[] = [], options: object = {}): Field => readNode({ ...options, op, args });

/** A node that is made of options alone, which may have `members`. */
const leaf = (op: Op, options: object, members: readonly string[]): Field =>
  node(op, [], checkMembers(options, `field.${op}'s options`, members));

/** The parts that a terrain is built from. Lengths are in metres. */
export const field = Object.freeze({
  x: node('x'),
  y: node('y'),
  z: node('z'),
  /** Simplex noise over x and z. */
  simplex2: (options: NoiseOptions): Field => leaf('simplex2', options, NOISE_OPTIONS),
  /** Simplex noise over all three axes. */
  simplex3: (options: NoiseOptions): Field => leaf('simplex3', options, NOISE_OPTIONS),
  /** Worley noise, over all three axes: one random point in each cube whose side is the wavelength. */
  cellular: (options: CellularOptions): Field => leaf('cellular', options, [...NOISE_OPTIONS, 'output']),
  /** The height at x and z: smooth between the samples, and level beyond the edges. The heights are copied. */
  heightmap: (options: HeightmapOptions): Field => leaf('heightmap', options, ['heights', 'width', 'depth', 'spacing']),
  /**
   * The signed distance to a sphere. An edit's shape can be passed as it is, here and to `box`, unless it is rotated.
   */
  sphere: (options: { center: Vec3; radius: number }): Field => leaf('sphere', options, ['center', 'radius', 'type']),
  /** The signed distance to a box. */
  box: (options: { center: Vec3; size: Vec3 }): Field => leaf('box', options, ['center', 'size', 'type']),
  add: (...terms: Field[]): Field => node('add', terms),
  sub: (a: Field, b: Field): Field => node('sub', [a, b]),
  mul: (a: Field, b: Field): Field => node('mul', [a, b]),
  /** `a` divided by `b`, or zero where `b` is zero. */
  div: (a: Field, b: Field): Field => node('div', [a, b]),
  min: (...terms: Field[]): Field => node('min', terms),
  max: (...terms: Field[]): Field => node('max', terms),
  abs: (a: Field): Field => node('abs', [a]),
  floor: (a: Field): Field => node('floor', [a]),
  /** The square root, or zero where `a` is negative. */
  sqrt: (a: Field): Field => node('sqrt', [a]),
  clamp: (a: Field, low: Field, high: Field): Field => node('clamp', [a, low, high]),
  /** `a` where `t` is 0, `b` where it is 1, and the line through them elsewhere. */
  mix: (a: Field, b: Field, t: Field): Field => node('mix', [a, b, t]),
  /** As `min`, rounded where the two are within `radius` of each other. */
  smoothMin: (a: Field, b: Field, radius: number): Field => node('smoothMin', [a, b], { radius }),
  smoothMax: (a: Field, b: Field, radius: number): Field => node('smoothMax', [a, b], { radius }),
  /** `negative` where `test` is below zero, else `otherwise`. */
  select: (test: Field, negative: Field, otherwise: Field): Field => node('select', [test, negative, otherwise]),
  /** Straight lines between the points, which go in order of rising input; level beyond the ends. */
  curve: (a: Field, points: [input: number, output: number][]): Field => node('curve', [a], { points }),
  /** `a`, evaluated at the position moved by `offset`. */
  warp(a: Field, offset: { x?: Field; y?: Field; z?: Field }): Field {
    const { x = 0, y = 0, z = 0 } = checkMembers(offset, "field.warp's offset", ['x', 'y', 'z']);
    return node('warp', [a, x, y, z]);
  },
});
