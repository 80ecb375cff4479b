// Lays a texture over terrain, which has no uvs.
import { type Texture, Vector3 } from 'three';
import { positionLocal, positionView, smoothstep, texture, uniform, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';

/** A sample of one of the generated textures. Every part is zero on average, and about 1 at most. */
export interface Detail {
  /** The gradient of the height. */
  slope: Node<'vec3'>;
  height: Node<'float'>;
  tone: Node<'float'>;
}

export interface Tiling {
  position: Node<'vec3'>;
  strength: Node<'float'>;
}

/** A layer fades out between these distances, counted in its own tiles: beyond them the eye would see it repeat. */
const FADE_TILES = [4, 24];
/** How far a larger layer pushes a smaller one about, in tiles. That takes the tiles out of line. */
const BEND_TILES = 0.2;

/** Tiles of `metres`. The object's own position, which may be too large for a float32, is wrapped on the CPU. */
export function tiling(metres: number, bentBy?: Detail): Tiling {
  const wrapped = new Vector3();
  const offset = uniform(wrapped).onObjectUpdate(({ object }) => {
    const { x, y, z } = object?.position ?? wrapped;
    return wrapped.set((x / metres) % 1, (y / metres) % 1, (z / metres) % 1);
  });
  const straight = positionLocal.div(metres).add(offset);
  return {
    position: (bentBy ? straight.add(bentBy.height.mul(BEND_TILES)) : straight).toVar(),
    strength: smoothstep(FADE_TILES[0] * metres, FADE_TILES[1] * metres, positionView.length()).oneMinus(),
  };
}

const sample = (map: Texture, uv: Node<'vec2'>, weight: Node<'float'>): Node<'vec4'> =>
  texture(map, uv).mul(2).sub(1).mul(weight).toVar();

export function fromAbove(map: Texture, { position, strength }: Tiling): Detail {
  const top = sample(map, position.xz, strength);
  return { slope: vec3(top.x, 0, top.y), height: top.z, tone: top.w };
}

/** How much of each of the three projections a surface takes. Their squares sum to 1, which keeps the contrast even. */
export const projectionShares = (normal: Node<'vec3'>): Node<'vec3'> => normal.pow2().pow2().normalize().toVar();

/** Slopes are blended rather than normals: they add correctly, and need no flip on the far side of a hill. */
export function triplanar(map: Texture, { position, strength }: Tiling, shares: Node<'vec3'>): Detail {
  const weights = shares.mul(strength).toVar();
  const alongX = sample(map, position.zy, weights.x);
  const alongY = sample(map, position.xz, weights.y);
  const alongZ = sample(map, position.xy.add(0.37), weights.z);
  const sum = alongX.add(alongY).add(alongZ).toVar();
  const slope = vec3(alongY.x.add(alongZ.x), alongX.y.add(alongZ.y), alongX.x.add(alongY.y));
  return { slope, height: sum.z, tone: sum.w };
}
