// Lays textures over terrain, which has no uvs. Call all of this inside a shader function.
import { type Texture, Vector3 } from 'three';
import { float, If, int, mix, positionView, smoothstep, step, texture, uniform, vec2, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { type MapName, RECIPES } from '../textures/generators.js';

/** A sample of a generated map. Every part is zero on average, and about 1 at most. */
export interface Detail {
  /** The gradient of the height. */
  slope: Node<'vec3'>;
  height: Node<'float'>;
  tone: Node<'float'>;
}

export interface Placing {
  planes: Plane[];
  /** In metres. It takes the tiles out of line. */
  bend?: Node<'vec3'>;
  /** Nothing is read where this is zero. */
  strength?: Node<'float'>;
  /** In place of the point that is being shaded. */
  point?: Node<'vec3'>;
}

/** One of the projections. On a wall, v is always y, so that pictures stand upright. */
export interface Plane {
  /** The squares of a pixel's weights sum to 1, which keeps the contrast even. Without one, it is the only plane. */
  weight?: Node<'float'>;
  flatten(vector: Node<'vec3'>): Node<'vec2'>;
  /** Turns a slope along u and v into a gradient. */
  lift(slope: Node<'vec2'>): Node<'vec3'>;
}

export interface Reading {
  weight: Node<'float'>;
  lift: Plane['lift'];
  read(map: Texture, layer: number): Node<'vec4'>;
}

const ALONG_X: Plane = { flatten: ({ zy }) => zy, lift: ({ x, y }) => vec3(0, y, x) };
const ALONG_Y: Plane = { flatten: ({ xz }) => xz, lift: ({ x, y }) => vec3(x, 0, y) };
const ALONG_Z: Plane = { flatten: ({ xy }) => xy, lift: ({ x, y }) => vec3(x, y, 0) };
export const FROM_ABOVE = [ALONG_Y];

/** An axis whose part of the normal is under this share of the largest is left out, so most pixels need only one. */
const CUT = 0.75;
/** Without anisotropy, ground seen at a slant is blurred over this share of a pixel's length. Less would shimmer. */
const GRAZING_SHARE = 0.6;

export function blendedPlanes(normal: Node<'vec3'>): Plane[] {
  const size = normal.abs();
  const { x, y, z } = size.sub(size.x.max(size.y).max(size.z).mul(CUT)).max(0).pow2().normalize().toVar();
  return [
    { ...ALONG_X, weight: x },
    { ...ALONG_Y, weight: y },
    { ...ALONG_Z, weight: z },
  ];
}

/** Only the projection that the normal faces most. Where it changes, the pattern has a crease. */
export function nearestPlane(normal: Node<'vec3'>): Plane[] {
  const size = normal.abs();
  const isY = step(size.x.max(size.z), size.y);
  const swapped = vec2(step(size.z, size.x).mul(isY.oneMinus()), isY).toVar();
  return [
    {
      flatten: ({ xy, zz }) => mix(xy, zz, swapped),
      lift: (slope) => vec3(slope.mul(swapped.oneMinus()), slope.dot(swapped)),
    },
  ];
}

function wherePositive(value: Node<'float'> | undefined, run: () => void): void {
  if (value) If(value.greaterThan(0), run);
  else run();
}

export class Projector {
  readonly distance = positionView.length().toVar();
  // A read inside a branch cannot find its own mip level.
  readonly steps: Node<'vec3'>[];
  private readonly offsets = new Map<number, Node<'vec3'>>();

  /** Log 2 of a pixel's size in metres, where reads are not anisotropic. */
  private readonly pixel?: Node<'float'>;

  constructor(
    private readonly maps: Texture,
    private readonly position: Node<'vec3'>,
  ) {
    this.steps = [position.dFdx().toVar(), position.dFdy().toVar()];
    if (maps.anisotropy > 1) return;
    const [across, down] = this.steps.map((vector) => vector.lengthSq().toVar());
    const squared = across
      .max(down)
      .mul(GRAZING_SHARE ** 2)
      .max(across.min(down));
    this.pixel = squared.max(1e-12).log2().mul(0.5).toVar();
  }

  /** 1 up to a third of `metres` from the eye, and 0 beyond them. */
  within(metres: number): Node<'float'> {
    return smoothstep(metres / 3, metres, this.distance).oneMinus();
  }

  /** Calls `use` for each projection, in a branch that only the pixels which need it take. */
  project(metres: number, { planes, bend, strength, point }: Placing, use: (reading: Reading) => void): void {
    const amount = strength?.toVar();
    const projectAll = (): void => {
      const tiles = (point?.div(metres) ?? this.inTiles(metres, bend)).toVar();
      for (const { weight, flatten, lift } of planes) {
        const [across, down] = this.steps.map((vector) => flatten(vector).div(metres));
        const read = (map: Texture, layer: number): Node<'vec4'> => {
          const texel = texture(map, flatten(tiles)).depth(int(layer));
          if (!this.pixel) return texel.grad(across, down);
          // A GPU reads at a given level much faster than by gradients.
          return texel.level(this.pixel.add(Math.log2(map.width / metres)));
        };
        wherePositive(weight, () => use({ weight: (weight ?? float(1)).mul(amount ?? 1), read, lift }));
      }
    };
    wherePositive(amount, projectAll);
  }

  /** Slopes are blended rather than normals: they add correctly, and need no flip on the far side of a hill. */
  detail(name: MapName, metres: number, placing: Placing): Detail {
    const [slope, rest] = [vec3(0).toVar(), vec2(0).toVar()];
    this.project(metres, placing, ({ weight, read, lift }) => {
      const texel = read(this.maps, Object.keys(RECIPES).indexOf(name)).mul(2).sub(1).mul(weight).toVar();
      slope.addAssign(lift(texel.xy));
      rest.addAssign(texel.zw);
    });
    return { slope, height: rest.x, tone: rest.y };
  }

  /** The object's own position, which may be too large for a float32, is wrapped on the CPU. */
  private inTiles(metres: number, bend?: Node<'vec3'>): Node<'vec3'> {
    const wrapped = new Vector3();
    const offset =
      this.offsets.get(metres) ??
      uniform(wrapped).onObjectUpdate(({ object }) => {
        const { x, y, z } = object?.position ?? wrapped;
        return wrapped.set((x / metres) % 1, (y / metres) % 1, (z / metres) % 1);
      });
    this.offsets.set(metres, offset);
    return (bend ? this.position.add(bend) : this.position).div(metres).add(offset);
  }
}
