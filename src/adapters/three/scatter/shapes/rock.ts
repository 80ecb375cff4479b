// A boulder: a ball with planes cut from it, about a metre in radius and a third buried.
import { type BufferGeometry, Color, Float32BufferAttribute, IcosahedronGeometry, MathUtils, Vector3 } from 'three';
import { randomSequence } from '../../../../base/maths/random.js';
import { pointOnSphere } from './plant-mesh.js';
import { TextureCanvas, toward, type Uv } from './texture-canvas.js';

const CUTS = 15;
const PROPORTIONS = new Vector3(1.45, 0.95, 1.1);
/** The higher, the sharper the edges between cuts. */
const SHARPNESS = 70;
/** How often the texture repeats across the stone. */
const REPEATS = 4.2;
const LICHEN = new Color(0.92, 0.95, 0.72);

/** Noise within ±0.5, over the unit square. */
function valueNoise(cells: number, random: () => number): (u: number, v: number) => number {
  const values = Float32Array.from({ length: (cells + 1) ** 2 }, random);
  return (u, v) => {
    const at = Math.floor(v * cells) * (cells + 1) + Math.floor(u * cells);
    const across = (u * cells) % 1;
    const near = values[at] + (values[at + 1] - values[at]) * across;
    const far = values[at + cells + 1] + (values[at + cells + 2] - values[at + cells + 1]) * across;
    return near + (far - near) * ((v * cells) % 1) - 0.5;
  };
}

/** A stone texture with flakes, cracks and lichen. It is nearly white, to be tinted, and serves as the bump map too. */
export function paintStone(): TextureCanvas {
  const [canvas, random] = [new TextureCanvas(256), randomSequence(13)];
  const { side } = canvas;
  const [broad, middle, fine, grain, growth] = [4, 11, 29, 97, 7].map((cells) => valueNoise(cells, random));
  const color = new Color();
  for (let y = 0; y < side; y++) {
    for (let x = 0; x < side; x++) {
      const [u, v] = [x / side, y / side];
      const rough = 0.5 * middle(u, v) + 0.3 * fine(u, v);
      const flakes = Math.round(4 * (broad(u, v) + rough)) / 4;
      color.setScalar(0.64 * Math.exp(0.55 * flakes + 0.3 * fine(u, v) + 0.35 * grain(u, v)));
      if (growth(u, v) - rough + 0.3 * grain(u, v) > 0.27) color.lerp(LICHEN, 0.5);
      canvas.set(x, y, color);
    }
  }
  color.setScalar(0.25);
  for (let crack = 0; crack < 5; crack++) {
    let from: Uv = [random(), random()];
    for (let step = 0; step < 9; step++) {
      const to = toward(from, 1.2 + (crack % 3 ? 0 : 1.4) + 1.3 * (random() - 0.5), 0.04);
      canvas.stroke({ from, to, colors: [color, color], widths: [0.0005, 0.003 * random(), 0.0005] });
      from = to;
    }
  }
  return canvas;
}

/** A rock of 20 × (detail + 1)² triangles, whose shape is the same at any detail. */
export function buildRock(detail: number): BufferGeometry {
  const random = randomSequence(14);
  const cuts = Array.from({ length: CUTS }, (_, i) => {
    const way = pointOnSphere(i, CUTS, -1, 0).add(
      new Vector3(random(), random(), random()).subScalar(0.5).multiplyScalar(0.7),
    );
    return way.setLength(1 / (0.52 + 0.36 * random()));
  });
  const geometry = new IcosahedronGeometry(1, detail);
  const { position, uv } = geometry.attributes;
  const [shades, normals]: number[][] = [[], []];
  const [way, facing, point] = [new Vector3(), new Vector3(), new Vector3()];
  for (let i = 0; i < position.count; i++) {
    way.fromBufferAttribute(position, i);
    // A smooth maximum over the cuts.
    let [total, strongest] = [0, 0];
    facing.setScalar(0);
    for (const cut of cuts) {
      const weight = Math.max(0, cut.dot(way)) ** SHARPNESS;
      total += weight;
      strongest = Math.max(strongest, weight);
      facing.addScaledVector(cut, weight);
    }
    const ledges = 0.035 * Math.sin(13 * way.y + 5 * way.x) + 0.025 * Math.sin(11 * way.z + 3 * Math.sin(7 * way.x));
    point
      .copy(way)
      .multiplyScalar(((detail ? 1 : 1.12) + ledges) * total ** (-1 / SHARPNESS))
      .multiply(PROPORTIONS);
    position.setXYZ(i, point.x, point.y + 0.14, point.z);
    normals.push(...facing.divide(PROPORTIONS).normalize());
    // The sphere's top is laid out flat, so the map has no seam and stretches only underground.
    const fromTop = Math.acos(MathUtils.clamp(way.y, -1, 1)) / Math.PI / (Math.hypot(way.x, way.z) || 1);
    uv.setXY(i, 0.5 + REPEATS * fromTop * way.x, 0.5 + REPEATS * fromTop * way.z);
    // The rock is dark and damp at its foot, and worn pale along its edges.
    const shade = MathUtils.clamp(1.3 + 0.9 * point.y, 0.95, 1.5) * (1.25 - (0.3 * strongest) / total);
    shades.push(shade, shade, shade);
  }
  // Half of each triangle's own normal gives the faces a chipped look.
  geometry.computeVertexNormals();
  const chipped = geometry.attributes.normal.array;
  for (let i = 0; i < chipped.length; i++) chipped[i] += normals[i];
  geometry.normalizeNormals();
  return geometry.setAttribute('color', new Float32BufferAttribute(shades, 3));
}
