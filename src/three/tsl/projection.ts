// Lays textures over terrain, which has no uvs. Call all of this inside a shader function.
import { type Texture, Vector3 } from 'three';
import { If, int, positionLocal, positionView, smoothstep, texture, uniform, vec2, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { type MapName, RECIPES } from './textures/recipes.js';

/** A sample of a generated map. Every part is zero on average, and about 1 at most. */
export interface Detail {
  /** The gradient of the height. */
  slope: Node<'vec3'>;
  height: Node<'float'>;
  tone: Node<'float'>;
}

export interface Placing {
  /** How much each axis's projection counts, or 'above' for that along y alone. */
  shares: Node<'vec3'> | 'above';
  /** In metres. It takes the tiles out of line. */
  bend?: Node<'vec3'>;
  /** Nothing is read where this is zero. */
  strength?: Node<'float'>;
  /** In place of the point that is being shaded. */
  point?: Node<'vec3'>;
}

export interface Plane {
  weight: Node<'float'>;
  read(map: Texture, layer: number): Node<'vec4'>;
  /** Turns a slope along u and v into a gradient. */
  lift(slope: Node<'vec2'>): Node<'vec3'>;
}

/** On a wall, v is always y, so that pictures stand upright. */
const PLANES = [
  { axis: 'x', uv: 'zy', lift: ({ x, y }: Node<'vec2'>) => vec3(0, y, x) },
  { axis: 'y', uv: 'xz', lift: ({ x, y }: Node<'vec2'>) => vec3(x, 0, y) },
  { axis: 'z', uv: 'xy', lift: ({ x, y }: Node<'vec2'>) => vec3(x, y, 0) },
] as const;

/**
 * How much of each projection a surface takes. One whose part of the normal is under `cut` times the largest is left
 * out, so most pixels need one. The squares sum to 1, which keeps the contrast even.
 */
export function projectionShares(normal: Node<'vec3'>, cut: number): Node<'vec3'> {
  const size = normal.abs();
  return size.sub(size.x.max(size.y).max(size.z).mul(cut)).max(0).pow2().normalize().toVar();
}

export class Projector {
  readonly distance = positionView.length().toVar();
  // A read inside a branch cannot find its own mip level.
  readonly steps = [positionLocal.dFdx().toVar(), positionLocal.dFdy().toVar()];
  private readonly offsets = new Map<number, Node<'vec3'>>();

  constructor(private readonly maps: Texture) {}

  /** 1 up to a third of `metres` from the eye, and 0 beyond them. */
  within(metres: number): Node<'float'> {
    return smoothstep(metres / 3, metres, this.distance).oneMinus();
  }

  /** Calls `use` for each projection, in a branch that only the pixels which need it take. */
  project(metres: number, { shares, bend, strength, point }: Placing, use: (plane: Plane) => void): void {
    const amount = strength?.toVar();
    const projectAll = (): void => {
      const tiles = (point?.div(metres) ?? this.inTiles(metres, bend)).toVar();
      const [across, down] = this.steps.map((step) => step.div(metres).toVar());
      const weights = (shares === 'above' ? vec3(0, 1, 0) : shares).mul(amount ?? 1).toVar();
      for (const { axis, uv, lift } of PLANES) {
        const read = (map: Texture, layer: number): Node<'vec4'> =>
          texture(map, tiles[uv]).depth(int(layer)).grad(across[uv], down[uv]);
        const project = (): void => use({ weight: weights[axis], read, lift });
        if (shares !== 'above') If(weights[axis].greaterThan(0), project);
        else if (axis === 'y') project();
      }
    };
    if (amount) If(amount.greaterThan(0), projectAll);
    else projectAll();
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
    return (bend ? positionLocal.add(bend) : positionLocal).div(metres).add(offset);
  }
}
