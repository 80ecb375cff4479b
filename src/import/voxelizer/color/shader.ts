// The colour of a mesh at the point of a triangle that is nearest to a sample.
import { clamp } from '../../../base/maths/vector.js';
import { type Steps, stage } from '../../../base/threads/steps.js';
import { HAS_COLOR } from '../../../volume/block.js';
import { LINEAR, toSrgb } from '../../srgb.js';
import type { MeshPaint, PaintMaterial, PaintTexture } from '../job.js';
import type { Corners } from '../triangles.js';
import { buildMipmap, levelFor, type Mipmap, tint } from './mipmap.js';

/** One for each material, or null where it has no texture. Materials that share an image share its mipmap. */
export function* buildMipmaps(materials: readonly PaintMaterial[]): Steps<(Mipmap | null)[]> {
  const built = new Map<Uint8Array, Mipmap>();
  const mipmaps: (Mipmap | null)[] = [];
  for (const [index, { texture }] of materials.entries()) {
    if (texture && built.get(texture.data)?.[0].width !== texture.width) {
      const [from, to] = [index / materials.length, (index + 1) / materials.length];
      built.set(texture.data, yield* stage(from, to, buildMipmap(texture)));
    }
    mipmaps.push((texture && built.get(texture.data)) ?? null);
  }
  return mipmaps;
}

export class MeshShader {
  /** The barycentric weights of the current point. */
  private readonly weights = new Float64Array(3);
  /** The products u·u, u·v and v·v, where u and v are the current triangle's edges from its first corner. */
  private readonly metric = new Float64Array(3);
  private readonly light = new Float64Array(3);

  constructor(
    private readonly corners: Corners,
    private readonly indices: Uint32Array,
    private readonly paint: MeshPaint,
    private readonly mipmaps: readonly (Mipmap | null)[],
  ) {}

  /** Returns HAS_COLOR | 0xRRGGBB. The point is in voxels. */
  colorNear(triangle: number, x: number, y: number, z: number): number {
    const { light, paint } = this;
    const material = paint.triangleMaterials?.[triangle] ?? 0;
    const { color, texture } = paint.materials[material];
    if (!texture && !paint.colors) return HAS_COLOR | color;
    this.findNearestPoint(triangle * 9, x, y, z);
    for (let part = 0; part < 3; part++) light[part] = LINEAR[(color >> (16 - 8 * part)) & 255];
    if (paint.colors) this.applyVertexColors(triangle, paint.colors);
    const mipmap = this.mipmaps[material];
    if (texture && mipmap && paint.uvs) this.applyTexture(triangle, paint.uvs, texture, mipmap);
    return HAS_COLOR | (toSrgb(light[0]) << 16) | (toSrgb(light[1]) << 8) | toSrgb(light[2]);
  }

  private findNearestPoint(at: number, x: number, y: number, z: number): void {
    const { corners, metric } = this;
    const ux = corners[at + 3] - corners[at];
    const uy = corners[at + 4] - corners[at + 1];
    const uz = corners[at + 5] - corners[at + 2];
    const vx = corners[at + 6] - corners[at];
    const vy = corners[at + 7] - corners[at + 1];
    const vz = corners[at + 8] - corners[at + 2];
    const uu = ux * ux + uy * uy + uz * uz;
    const uv = ux * vx + uy * vy + uz * vz;
    const vv = vx * vx + vy * vy + vz * vz;
    metric[0] = uu;
    metric[1] = uv;
    metric[2] = vv;
    const pu = (x - corners[at]) * ux + (y - corners[at + 1]) * uy + (z - corners[at + 2]) * uz;
    const pv = (x - corners[at]) * vx + (y - corners[at + 1]) * vy + (z - corners[at + 2]) * vz;
    const s = (vv * pu - uv * pv) / (uu * vv - uv * uv);
    const t = (uu * pv - uv * pu) / (uu * vv - uv * uv);
    if (s >= 0 && t >= 0 && s + t <= 1) {
      this.setWeights(s, t);
      return;
    }
    // The nearest point of each edge, and its squared distance less that of the first corner.
    const onU = clamp(pu / uu, 0, 1);
    const onV = clamp(pv / vv, 0, 1);
    const ww = uu - 2 * uv + vv;
    const pw = pv - pu + uu - uv;
    const onW = ww > 0 ? clamp(pw / ww, 0, 1) : 0;
    const toU = onU * (onU * uu - 2 * pu);
    const toV = onV * (onV * vv - 2 * pv);
    const toW = uu - 2 * pu + onW * (onW * ww - 2 * pw);
    if (toU <= toV && toU <= toW) this.setWeights(onU, 0);
    else if (toV <= toW) this.setWeights(0, onV);
    else this.setWeights(1 - onW, onW);
  }

  private setWeights(second: number, third: number): void {
    this.weights[0] = 1 - second - third;
    this.weights[1] = second;
    this.weights[2] = third;
  }

  private applyVertexColors(triangle: number, colors: Uint8Array): void {
    const { indices, weights, light } = this;
    for (let part = 0; part < 3; part++) {
      let blend = 0;
      for (let corner = 0; corner < 3; corner++) {
        blend += weights[corner] * LINEAR[colors[indices[triangle * 3 + corner] * 4 + part]];
      }
      light[part] *= blend;
    }
  }

  private applyTexture(triangle: number, uvs: Float32Array, { wrap }: PaintTexture, mipmap: Mipmap): void {
    const { indices, weights } = this;
    const a = indices[triangle * 3] * 2;
    const b = indices[triangle * 3 + 1] * 2;
    const c = indices[triangle * 3 + 2] * 2;
    const u = uvs[a] * weights[0] + uvs[b] * weights[1] + uvs[c] * weights[2];
    const v = uvs[a + 1] * weights[0] + uvs[b + 1] * weights[1] + uvs[c + 1] * weights[2];
    const spanU = this.steepness(uvs[b] - uvs[a], uvs[c] - uvs[a]);
    const spanV = this.steepness(uvs[b + 1] - uvs[a + 1], uvs[c + 1] - uvs[a + 1]);
    tint(this.light, levelFor(mipmap, spanU, spanV), wrap, u, v);
  }

  /** The most that a value changes over one voxel of the triangle, given what it gains along the edges u and v. */
  private steepness(alongU: number, alongV: number): number {
    const { metric } = this;
    const weighted = alongU * alongU * metric[2] - 2 * alongU * alongV * metric[1] + alongV * alongV * metric[0];
    const squared = weighted / (metric[0] * metric[2] - metric[1] * metric[1]);
    return squared > 0 ? Math.sqrt(squared) : 0;
  }
}
