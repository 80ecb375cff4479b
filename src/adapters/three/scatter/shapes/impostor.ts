// The levels of a tree. A distant tree is an impostor: a picture of the near one, on two crossed cards.
import { Vector3 } from 'three';
import { bearing, PlantMesh, sum, UP } from './plant-mesh.js';
import { TextureCanvas, type Uv } from './texture-canvas.js';

const SIDE = 256;

/** The card's corners in metres, counter-clockwise. It should fit closely, since clear pixels cost as much as others. */
export type CardOutline = readonly Uv[];

function framing(outline: CardOutline): (x: number, y: number) => Uv {
  const halfWidth = Math.max(...outline.map(([x]) => Math.abs(x)));
  const heights = outline.map(([, y]) => y);
  const [low, high] = [Math.min(...heights), Math.max(...heights)];
  return (x, y) => [0.5 + x / (2 * halfWidth), (y - low) / (high - low)];
}

/** The narrowest card that widens upwards and holds a mesh, as seen along z. */
export function outlineOf({ positions }: PlantMesh): CardOutline {
  const points = Array.from({ length: positions.length / 3 }, (_, i) => [
    Math.abs(positions[3 * i]),
    positions[3 * i + 1],
  ]);
  const [low, high] = [Math.min(...points.map(([, y]) => y)), Math.max(...points.map(([, y]) => y))];
  const top = Math.max(...points.map(([x]) => x));
  // The corners of a spray's card are clear, so they may be cut off.
  const foot = Math.max(...points.map(([x, y]) => top - ((top - 0.85 * x) * (high - low)) / (high - y)));
  return [
    [-foot, low],
    [foot, low],
    [top, high],
    [-top, high],
  ];
}

/** What is interpolated across a triangle: the depth, the texel of the tree's texture, and the vertex colour. */
const [DEPTH, U, V, RED, BLUE] = [0, 1, 2, 3, 5];

/** `corners` holds, for each of the three, its x and y in the picture and then the values above. */
function drawTriangle(
  picture: Float32Array,
  depths: Float32Array,
  { texels, side }: TextureCanvas,
  corners: number[][],
): void {
  const [[ax, ay, ...a], [bx, by, ...b], [cx, cy, ...c]] = corners;
  const area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay);
  const [left, right] = [Math.max(0, Math.ceil(Math.min(ax, bx, cx))), Math.min(SIDE - 1, Math.max(ax, bx, cx))];
  const top = Math.min(SIDE - 1, Math.max(ay, by, cy));
  for (let y = Math.max(0, Math.ceil(Math.min(ay, by, cy))); y <= top; y++) {
    for (let x = left; x <= right; x++) {
      const u = ((x - ax) * (cy - ay) - (cx - ax) * (y - ay)) / area;
      const v = ((bx - ax) * (y - ay) - (x - ax) * (by - ay)) / area;
      const w = 1 - u - v;
      if (!(u >= 0 && v >= 0 && w >= 0)) continue;
      const pixel = y * SIDE + x;
      const depth = a[DEPTH] * w + b[DEPTH] * u + c[DEPTH] * v;
      if (depth < depths[pixel]) continue;
      const at = 4 * (((a[V] * w + b[V] * u + c[V] * v) | 0) * side + ((a[U] * w + b[U] * u + c[U] * v) | 0));
      const alpha = texels[at + 3];
      if (!(alpha > 0.4)) continue;
      depths[pixel] = depth;
      for (let i = RED; i <= BLUE; i++)
        picture[4 * pixel + i - RED] = (texels[at + i - RED] * (a[i] * w + b[i] * u + c[i] * v)) / alpha;
      picture[4 * pixel + 3] = 1;
    }
  }
}

/** In texels: how far above a texel to look for foliage that overhangs it. */
const OVERHANGS = [3, 7, 13];

/** Darkens what lies under nearer foliage, and lightens the rest. A card cannot shadow itself, and would look flat. */
function bakeShadows(picture: Float32Array, depths: Float32Array, texelHeight: number): void {
  for (let pixel = 0; pixel < depths.length; pixel++) {
    if (depths[pixel] === -Infinity) continue;
    let light = 1.12;
    for (const rise of OVERHANGS) if (depths[pixel + rise * SIDE] > depths[pixel] + rise * texelHeight) light *= 0.72;
    for (let i = 0; i < 3; i++) picture[4 * pixel + i] *= light;
  }
}

/** Rasterizes a mesh as seen along z. */
export function renderImpostor(
  { positions, uvs, colors, indices }: PlantMesh,
  canvas: TextureCanvas,
  outline: CardOutline,
): TextureCanvas {
  const picture = new TextureCanvas(SIDE);
  const depths = new Float32Array(SIDE * SIDE).fill(-Infinity);
  const frame = framing(outline);
  const vertices = Array.from({ length: uvs.length / 2 }, (_, at) => {
    const [u, v] = frame(positions[3 * at], positions[3 * at + 1]);
    const texel = [uvs[2 * at] * canvas.side, uvs[2 * at + 1] * canvas.side];
    return [u * SIDE, v * SIDE, positions[3 * at + 2], ...texel, ...colors.slice(3 * at, 3 * at + 3)];
  });
  for (let i = 0; i < indices.length; i += 3) {
    drawTriangle(
      picture.texels,
      depths,
      canvas,
      indices.slice(i, i + 3).map((at) => vertices[at]),
    );
  }
  bakeShadows(picture.texels, depths, 1 / (SIDE * (frame(0, 1)[1] - frame(0, 0)[1])));
  return picture;
}

/** Each side of each card has normals of its own, which curve as a crown does. Draw only the front faces. */
export function crossedCards(outline: CardOutline): PlantMesh {
  const mesh = new PlantMesh();
  const frame = framing(outline);
  for (let face = 0; face < 4; face++) {
    const across = bearing((face * Math.PI) / 2);
    const front = new Vector3().crossVectors(across, UP);
    const [first, ...rim] = outline.map(([x, y]) => {
      // The back of a card shows the same tree, mirrored.
      const [u, v] = frame(face < 2 ? x : -x, y);
      const normal = sum([across, 0.9 * Math.sign(x)], [front, 0.35], [UP, 0.25 + 0.5 * v]);
      return mesh.vertex(sum([across, x], [UP, y]), normal, [u, v], 1);
    });
    mesh.fan(first, ...rim);
  }
  return mesh;
}

/**
 * A conifer that is a few pixels tall: three opaque faces in the colours of its impostor. They need no alpha test, so
 * the depth test can skip most of a forest.
 */
export function spire(radius: number, height: number): PlantMesh {
  const mesh = new PlantMesh();
  const top = mesh.vertex(sum([UP, height]), UP, [0.5, 0.8], 1);
  const rim = [0, 1, 2].map((corner) => {
    const out = bearing((-2 * Math.PI * corner) / 3);
    return mesh.vertex(sum([out, radius], [UP, -1]), sum([out, 1], [UP, 0.35]), [0.3 + 0.2 * corner, 0.25], 0.7);
  });
  mesh.fan(top, ...rim, rim[0]);
  return mesh;
}

/** A tree in two degrees of detail, and the card that holds it in the distance. */
export interface TreeParts {
  readonly canvas: TextureCanvas;
  readonly near: PlantMesh;
  readonly middle: PlantMesh;
  readonly outline: CardOutline;
  /** An opaque mesh for distances beyond the cards. */
  readonly farthest?: PlantMesh;
}
