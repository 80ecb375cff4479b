// A small software canvas, so that textures of leaves and bark can be painted with no DOM.
import { Color, DataTexture, LinearFilter, LinearMipmapLinearFilter, MathUtils, SRGBColorSpace } from 'three';

export type Uv = readonly [u: number, v: number];

/** A line that changes in colour and half-width along its way. Lengths are shares of the canvas's side. */
export interface CanvasStroke {
  readonly from: Uv;
  readonly to: Uv;
  readonly colors: readonly [from: Color, to: Color];
  /** The half-widths at the start, the middle and the end. */
  readonly widths: readonly [number, number, number];
}

/** Each smaller mip level is this much more opaque, or foliage would thin out in the distance. */
const THICKENING = 1.13;

const paint = new Color();

export const toward = ([u, v]: Uv, angle: number, length: number): Uv => [
  u + Math.sin(angle) * length,
  v + Math.cos(angle) * length,
];

export const scaledColor = (hex: number, shade = 1): Color => new Color(hex).multiplyScalar(shade);

function halved(texels: Float32Array, side: number): Float32Array {
  const half = side / 2;
  const smaller = new Float32Array(4 * half * half);
  for (let y = 0; y < side; y++) {
    for (let i = 0; i < 4 * side; i++)
      smaller[4 * ((y >> 1) * half + (i >> 3)) + (i & 3)] += texels[4 * y * side + i] / 4;
  }
  return smaller;
}

export class TextureCanvas {
  /** Linear RGB, multiplied by the alpha that follows it. */
  readonly texels: Float32Array;

  constructor(readonly side: number) {
    this.texels = new Float32Array(4 * side * side);
  }

  blend(x: number, y: number, { r, g, b }: Color, alpha: number): void {
    const { texels } = this;
    const at = 4 * (y * this.side + x);
    texels[at] += (r - texels[at]) * alpha;
    texels[at + 1] += (g - texels[at + 1]) * alpha;
    texels[at + 2] += (b - texels[at + 2]) * alpha;
    texels[at + 3] += (1 - texels[at + 3]) * alpha;
  }

  stroke({ from, to, colors, widths }: CanvasStroke): void {
    const { side } = this;
    const [u, v, du, dv] = [from[0], from[1], to[0] - from[0], to[1] - from[1]];
    const [first, middle, last] = widths;
    const reach = Math.max(first, middle, last) + 1 / side;
    const texel = (along: number): number => MathUtils.clamp(Math.floor(along * side), 0, side - 1);
    const [left, right] = [texel(Math.min(u, to[0]) - reach), texel(Math.max(u, to[0]) + reach)];
    for (let y = texel(Math.min(v, to[1]) - reach), top = texel(Math.max(v, to[1]) + reach); y <= top; y++) {
      for (let x = left; x <= right; x++) {
        const pu = (x + 0.5) / side - u;
        const pv = (y + 0.5) / side - v;
        const t = Math.min(Math.max((pu * du + pv * dv) / (du * du + dv * dv), 0), 1);
        const width = first + (last - first) * t + (4 * middle - 2 * (first + last)) * t * (1 - t);
        const alpha = (width - Math.sqrt((pu - t * du) ** 2 + (pv - t * dv) ** 2)) * side + 0.5;
        if (alpha > 0) this.blend(x, y, paint.lerpColors(colors[0], colors[1], t), Math.min(alpha, 1));
      }
    }
  }

  toTexture(): DataTexture {
    const levels = [this.texels];
    for (let side = this.side; side > 1; side /= 2) levels.push(halved(levels[levels.length - 1], side));
    const encoded = Uint8Array.from({ length: 4096 }, (_, i) => paint.setScalar(i / 4095).getHex() & 255);
    const mipmaps: { data: Uint8Array; width: number; height: number }[] = [];
    for (let level = levels.length - 1; level >= 0; level--) {
      const [texels, side, coarser] = [levels[level], this.side >> level, mipmaps[level + 1]?.data];
      const data = new Uint8Array(texels.length);
      const opacity = 255 * THICKENING ** level;
      for (let at = 0; at < data.length; at += 4) {
        const alpha = texels[at + 3];
        // Clear texels take the colour around them, or edges would be filtered towards black.
        const above = 4 * (Math.floor(at / (8 * side)) * (side >> 1) + (((at >> 2) % side) >> 1));
        for (let i = 0; i < 3; i++) {
          data[at + i] =
            alpha > 0 ? encoded[Math.min(4095, (4095 * texels[at + i]) / alpha) | 0] : coarser?.[above + i];
        }
        data[at + 3] = Math.min(255, alpha * opacity);
      }
      mipmaps[level] = { data, width: side, height: side };
    }
    const texture = new DataTexture(mipmaps[0].data, this.side, this.side);
    const filters = { minFilter: LinearMipmapLinearFilter, magFilter: LinearFilter, anisotropy: 4 };
    return Object.assign(texture, { ...filters, mipmaps, colorSpace: SRGBColorSpace, needsUpdate: true });
  }
}
