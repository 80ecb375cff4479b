// Tufts of grass and of flowers: cards that stand around a point, lit as the ground beneath them is.
import { Color } from 'three';
import { randomSequence } from '../../../../base/maths/random.js';
import { bearing, PlantMesh, sum, UP } from './plant-mesh.js';
import { scaledColor, TextureCanvas, toward, type Uv } from './texture-canvas.js';

const JOINTS = 5;

/** Paints one blade, and returns the position of its tip. */
function paintBlade(
  canvas: TextureCanvas,
  u: number,
  length: number,
  curl: number,
  width: number,
  root: Color,
  tip: Color,
): Uv {
  let from: Uv = [u, 0];
  const colorAt = (joint: number): Color => root.clone().lerp(tip, joint / JOINTS);
  const widthAt = (joint: number): number => width * (1 - 0.85 * (joint / JOINTS) ** 2);
  for (let joint = 0; joint < JOINTS; joint++) {
    const to = toward(from, curl * (0.3 + (joint / JOINTS) ** 2), length / JOINTS);
    const widths = [widthAt(joint), widthAt(joint + 0.5), widthAt(joint + 1)] as const;
    canvas.stroke({ from, to, colors: [colorAt(joint), colorAt(joint + 1)], widths });
    from = to;
  }
  return from;
}

/** A texture of grass blades. It is nearly white, to be tinted by the ground. */
export function paintGrass(): TextureCanvas {
  const [canvas, random] = [new TextureCanvas(256), randomSequence(10)];
  for (let blade = 0, blades = 85; blade < blades; blade++) {
    const offset = 2 * random() - 1;
    const length = (0.35 + 0.63 * random()) * (1 - 0.4 * offset * offset);
    const shade = 0.62 + (0.2 * blade) / blades + 0.18 * random();
    const tip = new Color(0.8 + 0.2 * random(), 0.92, 0.65 + 0.2 * random()).multiplyScalar(shade);
    const root = new Color(0.3, 0.38, 0.33).multiplyScalar(shade);
    // Blades spring from three bunches, so that the card has no straight edge along the ground.
    const u = 0.5 + 0.24 * Math.round(1.4 * offset) + 0.09 * (random() - 0.5);
    paintBlade(canvas, u, length, 1.5 * (random() - 0.5) - 0.15 * offset, 0.0065, root, tip);
  }
  return canvas;
}

export function paintFlowers(petals: readonly number[]): TextureCanvas {
  const [canvas, random] = [new TextureCanvas(256), randomSequence(11)];
  const [stem, heart] = [[scaledColor(0x3f5f26), scaledColor(0x668c38)] as const, scaledColor(0xe8b422)];
  for (let flower = 0, flowers = 9; flower < flowers; flower++) {
    const u = 0.18 + (0.64 * (flower + random())) / flowers;
    const head = paintBlade(canvas, u, 0.5 + 0.42 * random(), 0.4 * (random() - 0.5), 0.007, ...stem);
    const [color, size] = [petals[flower % petals.length], 0.035 + 0.02 * random()];
    for (let petal = 0; petal < 8; petal++) {
      const [x, y] = toward([0, 0], (petal * Math.PI) / 4 + flower, size);
      const to: Uv = [head[0] + x, head[1] + 0.7 * y];
      canvas.stroke({
        from: head,
        to,
        colors: [scaledColor(color, 0.7), scaledColor(color)],
        widths: [0.004, 0.012, 0.006],
      });
    }
    canvas.stroke({ from: head, to: toward(head, 0, 0.002), colors: [heart, heart], widths: [0.011, 0.011, 0.011] });
  }
  return canvas;
}

/** Each card faces outwards and leans back over the middle, so that it shows from above. Draw only the front faces. */
export function buildTuft(cards: number, width: number, height: number): PlantMesh {
  const [mesh, random] = [new PlantMesh(), randomSequence(12)];
  for (let card = 0; card < cards; card++) {
    const angle = (2 * Math.PI * (card + 0.4 * random())) / cards;
    const [out, across] = [bearing(angle), bearing(angle - Math.PI / 2)];
    const tall = height * (0.8 + 0.4 * random());
    const add = (u: number, v: number): number => {
      const position = sum([across, (u - 0.5) * width], [out, 0.22 * width - 0.45 * tall * v], [UP, tall * v - 0.04]);
      return mesh.vertex(position, sum([UP, 1], [out, 0.15]), [u, v], 1);
    };
    mesh.fan(add(0, 0), add(1, 0), add(1, 1), add(0, 1));
  }
  return mesh;
}
