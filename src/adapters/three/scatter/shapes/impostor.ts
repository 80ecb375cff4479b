// A distant tree is a picture of the near one, on two crossed cards.
import { Color, Vector3 } from 'three';
import { bearing, Model, sum, UP } from './mesh-builder.js';
import { type Point, Sheet } from './texture-canvas.js';

const SIDE = 256;

/** The card's corners in metres, counter-clockwise. It should fit closely, since clear pixels cost as much as others. */
export type Outline = readonly Point[];

function framing(outline: Outline): (x: number, y: number) => Point {
  const halfWidth = Math.max(...outline.map(([x]) => Math.abs(x)));
  const heights = outline.map(([, y]) => y);
  const [low, high] = [Math.min(...heights), Math.max(...heights)];
  return (x, y) => [0.5 + x / (2 * halfWidth), (y - low) / (high - low)];
}

/** The model as seen along z, unlit. */
export function photograph({ positions, uvs, colors, indices }: Model, sheet: Sheet, outline: Outline): Sheet {
  const picture = new Sheet(SIDE);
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
          4 * (Math.floor(read(uvs, 2, 1) * sheet.side) * sheet.side + Math.floor(read(uvs, 2, 0) * sheet.side));
        const alpha = sheet.texels[at + 3];
        if (!(alpha > 0.4)) continue;
        depths[y * SIDE + x] = read(positions, 3, 2);
        picture.blend(x, y, color.fromArray(sheet.texels, at).multiplyScalar(read(colors, 3, 0) / alpha), 1);
      }
    }
  }
  return picture;
}

/** Each side of each card has normals of its own, which curve as a crown does. Draw only the front faces. */
export function crossedCards(outline: Outline): Model {
  const model = new Model();
  const frame = framing(outline);
  for (let face = 0; face < 4; face++) {
    const across = bearing((face * Math.PI) / 2);
    const front = new Vector3().crossVectors(across, UP);
    const [first, ...rim] = outline.map(([x, y]) => {
      // The back of a card shows the same tree, mirrored.
      const [u, v] = frame(face < 2 ? x : -x, y);
      const normal = sum([across, 0.9 * Math.sign(x)], [front, 0.35], [UP, 0.25 + 0.5 * v]);
      return model.vertex(sum([across, x], [UP, y]), normal, [u, v], 1);
    });
    model.fan(first, ...rim);
  }
  return model;
}

/**
 * For a conifer of a few pixels: three opaque faces on four vertices, in the colours of its picture. With nothing to cut
 * out, the depth test spares the GPU most of a forest.
 */
export function spire(radius: number, height: number): Model {
  const model = new Model();
  const top = model.vertex(sum([UP, height]), UP, [0.5, 0.8], 1);
  const rim = [0, 1, 2].map((corner) => {
    const out = bearing((-2 * Math.PI * corner) / 3);
    return model.vertex(sum([out, radius], [UP, -1]), sum([out, 1], [UP, 0.35]), [0.3 + 0.2 * corner, 0.25], 0.7);
  });
  model.fan(top, ...rim, rim[0]);
  return model;
}
