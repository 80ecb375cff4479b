// Builds a plant from cards and tubes. Its texture has foliage on the left, and bark in a strip on the right.
import { BufferGeometry, type Color, Float32BufferAttribute, Quaternion, Vector3 } from 'three';
import { scaledColor, type TextureCanvas, type Uv } from './texture-canvas.js';

/** The share of a texture's width that foliage has, and the strip that bark is read from. */
export const FOLIAGE = 0.84;
const BARK = [0.9, 0.99];

export const UP = new Vector3(0, 1, 0);

/** The horizontal unit vector at this angle. */
export const bearing = (angle: number): Vector3 => new Vector3(Math.cos(angle), 0, Math.sin(angle));

export const sum = (...terms: [Vector3, number][]): Vector3 =>
  terms.reduce((total, [vector, weight]) => total.addScaledVector(vector, weight), new Vector3());

/** The turn between one leaf and the next that spreads them best. */
export const GOLDEN_ANGLE = 2.39996;

/** One of `count` points that are spread evenly over the unit sphere, from its top down to the height `lowest`. */
export function pointOnSphere(index: number, count: number, lowest: number, turn: number): Vector3 {
  const y = 1 - ((1 - lowest) * (index + 0.5)) / count;
  return sum([bearing(turn + index * GOLDEN_ANGLE), Math.sqrt(1 - y * y)], [UP, y]);
}

/** `marks` run across the trunk, as a palm's rings and a birch's scars do. Without them the bark has upright plates. */
export function paintBark(
  canvas: TextureCanvas,
  color: number,
  random: () => number,
  marks?: { color: number; count: number },
): void {
  const base = scaledColor(color, marks ? 0.85 : 0.5);
  canvas.stroke({ from: [0.95, 0], to: [0.95, 1], colors: [base, base], widths: [0.07, 0.07, 0.07] });
  for (let i = 0; i < (marks?.count ?? 700); i++) {
    const [u, v, length] = [0.89 + 0.11 * random(), random(), 0.01 + 0.03 * random()];
    const to: Uv = marks ? [u + length, v] : [u + 0.006 * (random() - 0.5), v + length];
    const plate = scaledColor(marks?.color ?? color, 0.45 + 0.9 * random());
    canvas.stroke({ from: [u, v], to, colors: [plate, plate], widths: [0.001, 0.002 + 0.006 * random() ** 4, 0.001] });
  }
}

/** A factor for the texture's colour. */
export type Shade = number | Color;
export type TubeJoint = [point: Vector3, radius: number, shade: Shade];

export class PlantMesh {
  readonly positions: number[] = [];
  readonly uvs: number[] = [];
  readonly colors: number[] = [];
  readonly indices: number[] = [];
  private readonly normals: number[] = [];

  /** Foliage takes the normal of the crown and not of its card, so that it is shaded as one soft mass. */
  vertex(position: Vector3, normal: Vector3, [u, v]: Uv, shade: Shade): number {
    this.positions.push(...position);
    this.normals.push(...normal.clone().normalize());
    this.colors.push(...(typeof shade === 'number' ? [shade, shade, shade] : shade));
    return this.uvs.push(u, v) / 2 - 1;
  }

  /** Adds a fan of triangles, whose vertices go counter-clockwise. */
  fan(first: number, ...rim: number[]): void {
    for (let i = 1; i < rim.length; i++) this.indices.push(first, rim[i - 1], rim[i]);
  }

  /** Adds a tube of bark around a path. Every ring is square to the line between the path's ends. */
  tube(path: readonly TubeJoint[], sides: number): void {
    const turn = new Quaternion().setFromUnitVectors(UP, path[path.length - 1][0].clone().sub(path[0][0]).normalize());
    let below: number[] = [];
    let v = 0.02;
    path.forEach(([point, radius, shade], joint) => {
      // The strip is read to and fro, so it needs no seam.
      if (joint > 0) v = v < 0.5 ? 0.98 : 0.02;
      const ring = Array.from({ length: sides }, (_, i) => {
        const out = bearing((-2 * Math.PI * i) / sides).applyQuaternion(turn);
        const u = BARK[0] + (BARK[1] - BARK[0]) * (i === sides - 1 && i % 2 === 0 ? 0.5 : i % 2);
        return this.vertex(sum([point, 1], [out, radius]), out, [u, v], shade);
      });
      below.forEach((vertex, i) => {
        this.fan(vertex, below[(i + 1) % sides], ring[(i + 1) % sides], ring[i]);
      });
      below = ring;
    });
  }

  toGeometry(): BufferGeometry {
    return new BufferGeometry()
      .setIndex(this.indices)
      .setAttribute('position', new Float32BufferAttribute(this.positions, 3))
      .setAttribute('normal', new Float32BufferAttribute(this.normals, 3))
      .setAttribute('uv', new Float32BufferAttribute(this.uvs, 2))
      .setAttribute('color', new Float32BufferAttribute(this.colors, 3));
  }
}

/** A texture, and the meshes that use it, nearest first. */
export interface PlantParts {
  readonly canvas: TextureCanvas;
  readonly meshes: readonly PlantMesh[];
}
