// A small software canvas, so that textures of leaves and bark can be painted with no DOM.
import { Color, DataTexture, LinearFilter, LinearMipmapLinearFilter, SRGBColorSpace } from 'three';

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
/** The sRGB byte of each of 4,096 linear values. */
let encoded: Uint8Array | undefined;

export const toward = ([u, v]: Uv, angle: number, length: number): Uv => [
  u + Math.sin(angle) * length,
  v + Math.cos(angle) * length,
];

export const scaledColor = (hex: number, shade = 1): Color => new Color(hex).multiplyScalar(shade);

function halved(texels: Float32Array, side: number): Float32Array {
  const smaller = new Float32Array(side * side);
  const row = 4 * side;
  for (let to = 0, y = 0; y < side; y += 2) {
    for (let at = y * row, end = at + row; at < end; at += (at & 3) === 3 ? 5 : 1) {
      smaller[to++] = (texels[at] + texels[at + 4] + texels[at + row] + texels[at + row + 4]) / 4;
    }
  }
  return smaller;
}

/** Turns one mip level into sRGB bytes. Clear texels take the colour of the coarser level, or edges would be dark. */
function toBytes(texels: Float32Array, side: number, opacity: number, coarser: Uint8Array): Uint8Array {
  encoded ??= Uint8Array.from({ length: 4096 }, (_, i) => paint.setScalar(i / 4095).getHex() & 255);
  const [bytes, table] = [new Uint8Array(texels.length), encoded];
  for (let y = 0, at = 0; y < side; y++) {
    for (let x = 0; x < side; x++, at += 4) {
      const alpha = texels[at + 3];
      if (alpha > 0) {
        for (let i = at; i < at + 3; i++) bytes[i] = table[Math.min(4095, (4095 * texels[i]) / alpha) | 0];
        bytes[at + 3] = Math.min(255, 255 * alpha * opacity);
      } else {
        const above = 4 * ((y >> 1) * (side >> 1) + (x >> 1));
        for (let i = 0; i < 3; i++) bytes[at + i] = coarser[above + i];
      }
    }
  }
  return bytes;
}

export class TextureCanvas {
  /** Linear RGB, multiplied by the alpha that follows it. */
  readonly texels: Float32Array;

  constructor(readonly side: number) {
    this.texels = new Float32Array(4 * side * side);
  }

  /** Makes one texel opaque, in this colour. */
  set(x: number, y: number, { r, g, b }: Color): void {
    const { texels } = this;
    const at = 4 * (y * this.side + x);
    texels[at] = r;
    texels[at + 1] = g;
    texels[at + 2] = b;
    texels[at + 3] = 1;
  }

  /** A texture has thousands of strokes, and is painted before the engine has optimised this, so it allocates nothing. */
  stroke({ from, to, colors, widths }: CanvasStroke): void {
    const { side, texels } = this;
    // From here on, lengths are in texels.
    const u = from[0] * side - 0.5;
    const v = from[1] * side - 0.5;
    const du = (to[0] - from[0]) * side;
    const dv = (to[1] - from[1]) * side;
    const first = widths[0] * side + 0.5;
    const growth = (widths[2] - widths[0]) * side;
    const bulge = (4 * widths[1] - 2 * (widths[0] + widths[2])) * side;
    const reach = Math.max(widths[0], widths[1], widths[2]) * side + 0.5;
    const perSquare = 1 / (du * du + dv * dv);
    const { r, g, b } = colors[0];
    const end = colors[1];
    const left = Math.max(0, Math.ceil(u + Math.min(du, 0) - reach));
    const right = Math.min(side - 1, u + Math.max(du, 0) + reach);
    const top = Math.min(side - 1, v + Math.max(dv, 0) + reach);
    for (let y = Math.max(0, Math.ceil(v + Math.min(dv, 0) - reach)); y <= top; y++) {
      for (let x = left; x <= right; x++) {
        const along = ((x - u) * du + (y - v) * dv) * perSquare;
        const t = Math.min(Math.max(along, 0), 1);
        const offU = x - u - t * du;
        const offV = y - v - t * dv;
        const squared = offU * offU + offV * offV;
        const width = first + (growth + bulge * (1 - t)) * t;
        if (width <= 0 || squared >= width * width) continue;
        const alpha = Math.min(width - Math.sqrt(squared), 1);
        const at = 4 * (y * side + x);
        texels[at] += (r + (end.r - r) * t - texels[at]) * alpha;
        texels[at + 1] += (g + (end.g - g) * t - texels[at + 1]) * alpha;
        texels[at + 2] += (b + (end.b - b) * t - texels[at + 2]) * alpha;
        texels[at + 3] += (1 - texels[at + 3]) * alpha;
      }
    }
  }

  toTexture(): DataTexture {
    const levels = [this.texels];
    for (let side = this.side; side > 1; side /= 2) levels.push(halved(levels[levels.length - 1], side));
    const mipmaps: { data: Uint8Array; width: number; height: number }[] = [];
    for (let level = levels.length - 1; level >= 0; level--) {
      const [side, coarser] = [this.side >> level, mipmaps[level + 1]?.data ?? new Uint8Array(4)];
      mipmaps[level] = { data: toBytes(levels[level], side, THICKENING ** level, coarser), width: side, height: side };
    }
    const texture = new DataTexture(mipmaps[0].data, this.side, this.side);
    const filters = { minFilter: LinearMipmapLinearFilter, magFilter: LinearFilter, anisotropy: 4 };
    return Object.assign(texture, { ...filters, mipmaps, colorSpace: SRGBColorSpace, needsUpdate: true });
  }
}
