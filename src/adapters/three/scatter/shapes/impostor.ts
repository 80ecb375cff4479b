// The levels of a tree. A distant tree is an impostor: a picture of the near one, on two crossed cards.
import { Color, Vector3 } from 'three';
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

/** Rasterizes a mesh as seen along z, unlit. */
export function renderImpostor(
  { positions, uvs, colors, indices }: PlantMesh,
  canvas: TextureCanvas,
  outline: CardOutline,
): TextureCanvas {
  const picture = new TextureCanvas(SIDE);
  const depths = new Float32Array(SIDE * SIDE).fill(-Infinity);
  const frame = framing(outline);
  const color = new Color();
  for (let i = 0; i < indices.length; i += 3) {
    const [a, b, c] = indices.slice(i, i + 3);
    const corners = [a, b, c].map((at) => frame(positions[3 * at], positions[3 * at + 1]).map((share) => share * SIDE));
    const [[ax, ay], [bx, by], [cx, cy]] = corners;
    const area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay);
    const [left, right] = [Math.max(0, Math.ceil(Math.min(ax, bx, cx))), Math.min(SIDE - 1, Math.max(ax, bx, cx))];
    const top = Math.min(SIDE - 1, Math.max(ay, by, cy));
    let [u, v] = [0, 0];
    const read = (array: number[], size: number, part: number): number =>
      array[size * a + part] * (1 - u - v) + array[size * b + part] * u + array[size * c + part] * v;
    for (let y = Math.max(0, Math.ceil(Math.min(ay, by, cy))); y <= top; y++) {
      for (let x = left; x <= right; x++) {
        u = ((x - ax) * (cy - ay) - (cx - ax) * (y - ay)) / area;
        v = ((bx - ax) * (y - ay) - (x - ax) * (by - ay)) / area;
        if (!(u >= 0 && v >= 0 && u + v <= 1) || read(positions, 3, 2) < depths[y * SIDE + x]) continue;
        const at =
          4 * (Math.floor(read(uvs, 2, 1) * canvas.side) * canvas.side + Math.floor(read(uvs, 2, 0) * canvas.side));
        const alpha = canvas.texels[at + 3];
        if (!(alpha > 0.4)) continue;
        depths[y * SIDE + x] = read(positions, 3, 2);
        picture.blend(x, y, color.fromArray(canvas.texels, at).multiplyScalar(read(colors, 3, 0) / alpha), 1);
      }
    }
  }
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
