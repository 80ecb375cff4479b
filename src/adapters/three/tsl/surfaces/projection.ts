// Triplanar projection of textures onto terrain, which has no uvs. Call all of it inside a shader function.
import { type Texture, Vector3 } from 'three';
import { float, If, int, mix, positionView, smoothstep, step, texture, uniform, vec2, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { MAP_GENERATORS, type MapName } from '../../../../features/textures/generators.js';

/** A sample of a generated map. Every part is zero on average, and about 1 at most. */
export interface DetailSample {
  /** The gradient of the height. */
  slope: Node<'vec3'>;
  height: Node<'float'>;
  tone: Node<'float'>;
}

export interface ProjectionOptions {
  planes: ProjectionPlane[];
  /** An offset in metres, which distorts the tiles so that they do not line up. */
  warp?: Node<'vec3'>;
  /** Nothing is read where this is zero. */
  strength?: Node<'float'>;
  /** A point to project in place of the one that is being shaded. */
  point?: Node<'vec3'>;
}

/** One of the projections. On a wall, v is always y, so that pictures stand upright. */
export interface ProjectionPlane {
  /** The squares of a pixel's weights sum to 1, which keeps the contrast even. A lone plane has no weight. */
  weight?: Node<'float'>;
  flatten(vector: Node<'vec3'>): Node<'vec2'>;
  /** Turns a slope along u and v into a gradient. */
  lift(slope: Node<'vec2'>): Node<'vec3'>;
}

export interface PlaneSampler {
  weight: Node<'float'>;
  lift: ProjectionPlane['lift'];
  read(map: Texture, layer: number): Node<'vec4'>;
}

const ALONG_X: ProjectionPlane = { flatten: ({ zy }) => zy, lift: ({ x, y }) => vec3(0, y, x) };
const ALONG_Y: ProjectionPlane = { flatten: ({ xz }) => xz, lift: ({ x, y }) => vec3(x, 0, y) };
const ALONG_Z: ProjectionPlane = { flatten: ({ xy }) => xy, lift: ({ x, y }) => vec3(x, y, 0) };
export const FROM_ABOVE = [ALONG_Y];

/** An axis whose part of the normal is under this share of the largest is left out, so most pixels need only one. */
const CUT = 0.75;
/** Without anisotropy, ground seen at a slant is blurred over this share of a pixel's length. Less would shimmer. */
const GRAZING_SHARE = 0.6;

export function blendedPlanes(normal: Node<'vec3'>): ProjectionPlane[] {
  const size = normal.abs();
  const { x, y, z } = size.sub(size.x.max(size.y).max(size.z).mul(CUT)).max(0).pow2().normalize().toVar();
  return [
    { ...ALONG_X, weight: x },
    { ...ALONG_Y, weight: y },
    { ...ALONG_Z, weight: z },
  ];
}

/** Only the projection that the normal faces most. Where it changes, the pattern has a crease. */
export function nearestPlane(normal: Node<'vec3'>): ProjectionPlane[] {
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
  // The position's screen-space derivatives, taken here because a read inside a branch cannot find its own mip level.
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

  /** A fade with distance: 1 up to a third of `metres` from the eye, and 0 beyond `metres`. */
  within(metres: number): Node<'float'> {
    return smoothstep(metres / 3, metres, this.distance).oneMinus();
  }

  /** Calls `use` for each projection, in a branch that only the pixels which need it take. */
  project(
    metres: number,
    { planes, warp, strength, point }: ProjectionOptions,
    use: (sampler: PlaneSampler) => void,
  ): void {
    const amount = strength?.toVar();
    const projectAll = (): void => {
      const tiles = (point?.div(metres) ?? this.inTiles(metres, warp)).toVar();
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
  detail(name: MapName, metres: number, options: ProjectionOptions): DetailSample {
    const [slope, rest] = [vec3(0).toVar(), vec2(0).toVar()];
    this.project(metres, options, ({ weight, read, lift }) => {
      const texel = read(this.maps, Object.keys(MAP_GENERATORS).indexOf(name)).mul(2).sub(1).mul(weight).toVar();
      slope.addAssign(lift(texel.xy));
      rest.addAssign(texel.zw);
    });
    return { slope, height: rest.x, tone: rest.y };
  }

  /** The object's own position, which may be too large for a float32, is wrapped on the CPU. */
  private inTiles(metres: number, warp?: Node<'vec3'>): Node<'vec3'> {
    const wrapped = new Vector3();
    const offset =
      this.offsets.get(metres) ??
      uniform(wrapped).onObjectUpdate(({ object }) => {
        const { x, y, z } = object?.position ?? wrapped;
        return wrapped.set((x / metres) % 1, (y / metres) % 1, (z / metres) % 1);
      });
    this.offsets.set(metres, offset);
    return (warp ? this.position.add(warp) : this.position).div(metres).add(offset);
  }
}
