// Tufts of grass, weeds and flowers: cards that stand around a point, lit as the ground beneath them is.
import { Color } from 'three';
import { randomSequence } from '../../../../base/maths/random.js';
import { bearing, PlantMesh, type PlantParts, sum, UP } from './plant-mesh.js';
import { scaledColor, TextureCanvas, toward, type Uv } from './texture-canvas.js';

const JOINTS = 6;
/** Grass casts no shadows, so its cards darken towards the ground, where little light would reach. */
const [ROOT_SHADE, TOP_SHADE] = [0.45, 1.5];

/** Lengths are shares of the texture's side. `tilt` is the angle at the root, and `curl` what it gains by the tip. */
interface Blade {
  readonly root: Uv;
  readonly length: number;
  readonly tilt: number;
  readonly curl: number;
  readonly width: number;
  readonly colors: readonly [root: Color, tip: Color];
}

/** Paints one blade, and returns the position of its tip. */
function paintBlade(canvas: TextureCanvas, { root, length, tilt, curl, width, colors }: Blade): Uv {
  let from = root;
  const colorAt = (joint: number): Color => colors[0].clone().lerp(colors[1], joint / JOINTS);
  const widthAt = (joint: number): number => width * (1 - 0.7 * (joint / JOINTS) ** 2);
  for (let joint = 0; joint < JOINTS; joint++) {
    const to = toward(from, tilt + curl * ((joint + 1) / JOINTS) ** 2, length / JOINTS);
    const widths = [widthAt(joint), widthAt(joint + 0.5), widthAt(joint + 1)] as const;
    canvas.stroke({ from, to, colors: [colorAt(joint), colorAt(joint + 1)], widths });
    from = to;
  }
  return from;
}

/** A card: the band of the texture's height that it shows, and its size in metres. */
type Card = readonly [band: readonly [bottom: number, top: number], width: number, height: number];

/** Each card faces outwards and leans back over the middle, so that it shows from above. Draw only the front faces. */
function buildTuft(cards: readonly Card[], radius: number): PlantMesh {
  const [mesh, random] = [new PlantMesh(), randomSequence(12)];
  for (const [card, [[bottom, top], width, height]] of cards.entries()) {
    const angle = (2 * Math.PI * (card + 0.5 * random())) / cards.length;
    const [out, across] = [bearing(angle), bearing(angle - Math.PI / 2)];
    const [away, aside, shade] = [radius * (0.4 + 0.9 * random()), radius * (random() - 0.5), 0.9 + 0.35 * random()];
    const add = (u: number, v: number): number => {
      const position = sum(
        [across, aside + (u - 0.5) * width],
        [out, away - 0.35 * height * v],
        [UP, height * v - 0.04],
      );
      return mesh.vertex(
        position,
        sum([UP, 1], [out, 0.15]),
        [u, bottom + (top - bottom) * v],
        shade * (ROOT_SHADE + (TOP_SHADE - ROOT_SHADE) * v),
      );
    };
    mesh.fan(add(0, 0), add(1, 0), add(1, 1), add(0, 1));
  }
  return mesh;
}

/** The lower and the upper picture of a texture. The gaps keep one from bleeding into the other. */
const [LOWER, UPPER] = [
  [0, 0.36],
  [0.42, 1],
] as const;

/** Short, dense grass below and long, loose grass above. It is nearly white, to be tinted by the ground. */
export function grass(): PlantParts {
  const [canvas, random] = [new TextureCanvas(512), randomSequence(10)];
  for (const [[bottom, top], blades] of [
    [LOWER, 130],
    [UPPER, 85],
  ] as const) {
    for (let blade = 0; blade < blades; blade++) {
      const offset = random() - random();
      const shade = 0.38 + (0.42 * blade) / blades + 0.5 * random() ** 2;
      const tip =
        random() < 0.16 ? new Color(1.2, 0.95, 1.1) : new Color(0.75 + 0.2 * random(), 0.95, 0.7 + 0.2 * random());
      paintBlade(canvas, {
        // Blades spring from different heights, so that the card has no straight edge along the ground.
        root: [0.5 + 0.4 * offset, bottom + 0.09 * (top - bottom) * (random() + 2 * offset * offset)],
        length: 0.91 * (top - bottom) * (0.35 + 0.67 * random()) * (1 - 0.6 * offset * offset),
        tilt: 0.8 * (random() - 0.5),
        curl: 2.6 * (random() - 0.5) - 0.6 * offset,
        width: 0.003 + 0.003 * random(),
        colors: [new Color(0.5, 0.43, 0.48).multiplyScalar(shade), tip.multiplyScalar(shade)],
      });
    }
  }
  const cards: Card[] = [
    [LOWER, 1.2, 0.46],
    [UPPER, 1, 0.72],
    [LOWER, 1.1, 0.4],
    [LOWER, 1.2, 0.5],
    [UPPER, 0.9, 0.6],
  ];
  return { canvas, meshes: [buildTuft(cards, 0.36)] };
}

function paintSeedGrass(canvas: TextureCanvas, random: () => number): void {
  for (let blade = 0; blade < 74; blade++) {
    const [isStalk, offset, shade] = [blade < 26, random() - random(), 0.75 + 0.45 * random()];
    const [tilt, curl] = [0.35 * offset + 0.25 * (random() - 0.5), (isStalk ? 0.7 : 3) * (random() - 0.5)];
    const straw = scaledColor(random() < 0.25 ? 0x94795c : 0xa8a07c, shade);
    const tip = paintBlade(canvas, {
      root: [0.5 + 0.27 * offset, UPPER[0]],
      length: isStalk ? 0.29 + 0.21 * random() : 0.12 + 0.2 * random(),
      tilt,
      curl,
      width: isStalk ? 0.0024 : 0.0034,
      colors: [scaledColor(0x56663a, shade), isStalk ? straw : scaledColor(0x8a955a, shade)],
    });
    for (let seed = 0; isStalk && seed < 9; seed++) {
      const from = toward(tip, tilt + curl, 0.007 * seed - 0.015);
      const to = toward(from, tilt + curl + 1.3 * (random() - 0.5), 0.018 - 0.001 * seed);
      canvas.stroke({ from, to, colors: [straw, straw], widths: [0.001, 0.0026, 0.001] });
    }
  }
}

/** Long-stalked, broad leaves, as a dock has. */
function paintHerbs(canvas: TextureCanvas, random: () => number): void {
  for (let leaf = 0; leaf < 44; leaf++) {
    const [tilt, shade] = [1.9 * (random() - 0.5), 0.6 + leaf / 110 + 0.3 * random()];
    const colors = [scaledColor(0x4c653c, shade), scaledColor(0x728a52, shade)] as const;
    const root: Uv = [0.28 + 0.22 * (leaf % 3), 0];
    const from = paintBlade(canvas, {
      root,
      length: 0.22 * random() * (1 - leaf / 70) + 0.02,
      tilt,
      curl: 0,
      width: 0.003,
      colors,
    });
    const [angle, length] = [1.5 * tilt + random() - 0.5, 0.06 + 0.05 * random()];
    canvas.stroke({ from, to: toward(from, angle, length), colors, widths: [0.004, 0.2 * length, 0] });
    const rib = scaledColor(0x8c9f69, shade);
    canvas.stroke({ from, to: toward(from, angle, 0.8 * length), colors: [rib, rib], widths: [0.0014, 0.001, 0] });
  }
}

export function weeds(): PlantParts {
  const [canvas, random] = [new TextureCanvas(512), randomSequence(18)];
  paintSeedGrass(canvas, random);
  paintHerbs(canvas, random);
  const cards: Card[] = [
    [UPPER, 1.4, 1.05],
    [LOWER, 1.4, 0.66],
    [UPPER, 1.3, 0.85],
    [UPPER, 1.4, 0.95],
    [LOWER, 1.2, 0.55],
  ];
  return { canvas, meshes: [buildTuft(cards, 0.42)] };
}

const PETALS = [0xeeeadc, 0xe3c64a, 0xeeeadc, 0x9484c4, 0xe3c64a];

export function flowers(): PlantParts {
  const [canvas, random] = [new TextureCanvas(256), randomSequence(11)];
  const [colors, heart] = [[scaledColor(0x4a6035), scaledColor(0x738a4c)] as const, scaledColor(0xd9b23a)];
  for (let stem = 0, stems = 30; stem < stems; stem++) {
    const hasFlower = stem % 3 === 0;
    const root: Uv = [0.18 + (0.64 * (stem + random())) / stems, 0];
    const length = hasFlower ? 0.45 + 0.48 * random() : 0.2 + 0.25 * random();
    const head = paintBlade(canvas, {
      root,
      length,
      tilt: 0.3 * (random() - 0.5),
      curl: 0.6 * (random() - 0.5),
      width: hasFlower ? 0.006 : 0.01,
      colors,
    });
    if (!hasFlower) continue;
    const [color, size, openness] = [PETALS[stem % PETALS.length], 0.02 + 0.016 * random(), 0.35 + 0.5 * random()];
    for (let petal = 0; petal < 8; petal++) {
      const [x, y] = toward([0, 0], (petal * Math.PI) / 4 + stem, size);
      const to: Uv = [head[0] + x, head[1] + openness * y];
      canvas.stroke({
        from: head,
        to,
        colors: [scaledColor(color, 0.7), scaledColor(color)],
        widths: [0.003, 0.008, 0.004],
      });
    }
    canvas.stroke({ from: head, to: toward(head, 0, 0.002), colors: [heart, heart], widths: [0.007, 0.007, 0.007] });
  }
  return {
    canvas,
    meshes: [
      buildTuft(
        [0.68, 0.55, 0.62].map((height): Card => [[0, 1], 0.7, height]),
        0.25,
      ),
    ],
  };
}
