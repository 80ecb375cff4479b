// Paints the foliage of a tree's texture: twigs that spread from the middle of a card, with leaves, needles or nothing.
import { FOLIAGE, GOLDEN_ANGLE } from './plant-mesh.js';
import { scaledColor, type TextureCanvas, toward, type Uv } from './texture-canvas.js';

export interface Spray {
  readonly colors: readonly [inner: number, outer: number];
  readonly twigs: number;
  /** A leaf's length, as a share of the texture's side. */
  readonly length: number;
  /** A leaf's half-width, and the step from one leaf to the next, in leaf lengths. */
  readonly width: number;
  readonly spacing: number;
}

const MIDDLE: Uv = [FOLIAGE / 2, 0.5];

export function paintSpray(canvas: TextureCanvas, spray: Spray, random: () => number): void {
  const { colors, twigs, length, width, spacing } = spray;
  const stem = scaledColor(colors[0], 0.6);
  for (let twig = 0; twig < twigs; twig++) {
    // Each twig forks off to one side of its branch, or the card would show as a star.
    const [branch, bend] = [twig * GOLDEN_ANGLE, 1.8 * (random() - 0.5)];
    const reach = (FOLIAGE / 2 - length) * (1 - (0.6 * twig) / twigs) * (0.75 + 0.3 * random());
    const fork = toward(MIDDLE, branch, 0.45 * reach);
    const [angle, twigLength, light] = [branch + bend, 0.55 * reach, 0.75 + 0.45 * random()];
    if (twig < 8) canvas.stroke({ from: MIDDLE, to: fork, colors: [stem, stem], widths: [0.004, 0.004, 0.003] });
    canvas.stroke({
      from: fork,
      to: toward(fork, angle, twigLength),
      colors: [stem, stem],
      widths: [0.003, 0.002, 0.002],
    });
    for (let along = twigLength, side = 0; along > 0; along -= spacing * length, side = side > 0 ? -1 : 1) {
      const [from, shade] = [toward(fork, angle, along), light * (0.75 + 0.45 * random())];
      const color = scaledColor(colors[0], shade).lerp(
        scaledColor(colors[1], shade),
        (0.5 * twig) / twigs + 0.5 * random(),
      );
      const to = toward(from, angle + side * (0.45 + 0.7 * random()), length * (0.65 + 0.35 * random()));
      canvas.stroke({
        from,
        to,
        colors: [color.clone().multiplyScalar(0.8), color],
        widths: [0.002, width * length, 0],
      });
    }
  }
}
