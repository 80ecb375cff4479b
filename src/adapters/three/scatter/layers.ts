// Ready-made layers, generated on the calling thread.
import { Color, DoubleSide, FrontSide, MeshLambertMaterial, MirroredRepeatWrapping } from 'three';
import { field } from '../../../generate/field/field.js';
import { patches, woods } from './covers.js';
import {
  type GeneratedLayer,
  type GeneratedLayerOptions,
  generated,
  smallLevels,
  treeLevels,
} from './generated-layer.js';
import { conifer } from './shapes/conifer.js';
import { fern } from './shapes/fern.js';
import { flowers, grass, weeds } from './shapes/grass.js';
import { log } from './shapes/log.js';
import { palm } from './shapes/palm.js';
import { buildRock, paintStone } from './shapes/rock.js';
import { birch, broadleaf, pine, shrub, snag } from './shapes/species.js';

const GRASSY = ['grass'];

/**
 * Ready-made layers for a `Scatter`. Each function takes rules that replace the layer's own.
 *
 * @example
 * ```ts
 * import { Scatter, scatterLayers } from 'karst/three';
 *
 * view.add(new Scatter(world, [scatterLayers.conifers({ height: [0, 400] }), scatterLayers.grass({ distance: 30 })]));
 * ```
 */
export const scatterLayers = Object.freeze({
  /**
   * Spruces, from saplings of 3 m to trees 26 m tall.
   *
   * @example
   * ```ts
   * import { Scatter, scatterLayers } from 'karst/three';
   *
   * view.add(new Scatter(world, [scatterLayers.conifers({ height: [0, 400] })]));
   * ```
   */
  conifers: (options: GeneratedLayerOptions = {}): GeneratedLayer =>
    generated(
      {
        density: 0.019,
        cover: woods(),
        materials: GRASSY,
        slope: [0, 38],
        scale: [0.18, 1.55],
        width: [0.75, 1.3],
        lean: 5,
        colors: [0xafc3cd, 0xd2dcd2, 0xebf0e6, 0xfaf5d7],
      },
      options,
      () => treeLevels(conifer(), [55, 170, 700, 1600]),
    ),
  /**
   * Broadleaf trees with spreading crowns, 5 to 18 m tall.
   *
   * @example
   * ```ts
   * import { Scatter, scatterLayers } from 'karst/three';
   *
   * view.add(new Scatter(world, [scatterLayers.broadleaves({ density: 0.01 })]));
   * ```
   */
  broadleaves: (options: GeneratedLayerOptions = {}): GeneratedLayer =>
    generated(
      {
        density: 0.007,
        cover: woods(),
        materials: GRASSY,
        slope: [0, 32],
        scale: [0.4, 1.45],
        width: [0.8, 1.3],
        lean: 8,
        colors: [0xa5bebe, 0xd2e1d2, 0xf0f5e6, 0xfff8d7],
      },
      options,
      () => treeLevels(broadleaf(), [70, 200, 1400]),
    ),
  /**
   * Pines with bare trunks and flat crowns, 11 to 23 m tall.
   *
   * @example
   * ```ts
   * import { Scatter, scatterLayers } from 'karst/three';
   *
   * view.add(new Scatter(world, [scatterLayers.pines({ density: 0.01 })]));
   * ```
   */
  pines: (options: GeneratedLayerOptions = {}): GeneratedLayer =>
    generated(
      {
        density: 0.004,
        cover: woods(),
        materials: GRASSY,
        slope: [0, 40],
        scale: [0.6, 1.25],
        width: [0.8, 1.3],
        lean: 9,
        colors: [0xc8dcdc, 0xf0f5eb, 0xfff5d7],
      },
      options,
      () => treeLevels(pine(), [70, 200, 1400]),
    ),
  /**
   * Slender birches with white bark, 5 to 17 m tall.
   *
   * @example
   * ```ts
   * import { Scatter, scatterLayers } from 'karst/three';
   *
   * view.add(new Scatter(world, [scatterLayers.birches({ height: [0, 200] })]));
   * ```
   */
  birches: (options: GeneratedLayerOptions = {}): GeneratedLayer =>
    generated(
      {
        density: 0.004,
        cover: woods(),
        materials: GRASSY,
        slope: [0, 35],
        scale: [0.35, 1.25],
        width: [0.8, 1.25],
        lean: 12,
        colors: [0xdcebe1, 0xf5faf0, 0xfff8e1],
      },
      options,
      () => treeLevels(birch(), [70, 200, 1400]),
    ),
  /**
   * Dead trees that still stand, 6 to 15 m tall.
   *
   * @example
   * ```ts
   * import { Scatter, scatterLayers } from 'karst/three';
   *
   * view.add(new Scatter(world, [scatterLayers.snags({ density: 0.001 })]));
   * ```
   */
  snags: (options: GeneratedLayerOptions = {}): GeneratedLayer =>
    generated(
      {
        density: 0.0006,
        cover: woods(),
        materials: GRASSY,
        slope: [0, 40],
        scale: [0.5, 1.25],
        width: [0.8, 1.4],
        lean: 20,
        colors: [0xc8beb4, 0xffffff],
      },
      options,
      () => treeLevels(snag(), [70, 200, 700]),
    ),
  /**
   * Palms, 8 to 15 m tall.
   *
   * @example
   * ```ts
   * import { Scatter, scatterLayers } from 'karst/three';
   *
   * view.add(new Scatter(world, [scatterLayers.palms({ height: [1, 12] })]));
   * ```
   */
  palms: (options: GeneratedLayerOptions = {}): GeneratedLayer =>
    generated(
      {
        density: 0.007,
        cover: patches(130, 0.45, 102),
        materials: GRASSY,
        slope: [0, 28],
        scale: [0.65, 1.25],
        lean: 14,
        colors: [0xd2e6d2, 0xfffadc],
      },
      options,
      () => treeLevels(palm(), [90, 260, 1200]),
    ),
  /**
   * Dry shrubs, about a metre tall.
   *
   * @example
   * ```ts
   * import { Scatter, scatterLayers } from 'karst/three';
   *
   * view.add(new Scatter(world, [scatterLayers.shrubs({ slope: [0, 25] })]));
   * ```
   */
  shrubs: (options: GeneratedLayerOptions = {}): GeneratedLayer =>
    generated(
      {
        density: 0.02,
        cover: patches(70, 0.5, 103),
        slope: [0, 30],
        scale: [0.5, 1.5],
        width: [0.8, 1.4],
        align: 0.5,
        colors: [0xbed7be, 0xffffff, 0xffebd7],
      },
      options,
      () => treeLevels(shrub(), [45, 130, 500]),
    ),
  /**
   * Clumps of knee-high ferns, for the floor of a wood.
   *
   * @example
   * ```ts
   * import { Scatter, scatterLayers } from 'karst/three';
   *
   * view.add(new Scatter(world, [scatterLayers.ferns({ distance: 40 })]));
   * ```
   */
  ferns: (options: GeneratedLayerOptions = {}): GeneratedLayer =>
    generated(
      {
        density: 0.22,
        cover: field.min(woods(), patches(24, 0.5, 107)),
        materials: GRASSY,
        slope: [0, 45],
        scale: [0.75, 1.7],
        patchSize: 9,
        align: 0.7,
        lean: 12,
        colors: [0xb4d2c3, 0xe6f0dc, new Color(1.25, 1.05, 0.85)],
      },
      options,
      () => smallLevels(fern(), DoubleSide, [30, 70]),
    ),
  /**
   * Fallen trunks up to 7 m long, each beside its stump.
   *
   * @example
   * ```ts
   * import { Scatter, scatterLayers } from 'karst/three';
   *
   * view.add(new Scatter(world, [scatterLayers.logs({ density: 0.004 })]));
   * ```
   */
  logs: (options: GeneratedLayerOptions = {}): GeneratedLayer =>
    generated(
      {
        density: 0.003,
        cover: woods(),
        materials: GRASSY,
        slope: [0, 28],
        scale: [0.55, 1.25],
        width: [0.8, 1.15],
        align: 1,
        colors: [0xb9aa9b, 0xffffff],
      },
      options,
      () => smallLevels(log(), FrontSide, [50, 140]),
    ),
  /**
   * Boulders up to 6 m across, in the colour of the standard rock.
   *
   * @example
   * ```ts
   * import { Scatter, scatterLayers } from 'karst/three';
   *
   * view.add(new Scatter(world, [scatterLayers.rocks({ materials: ['rock'] })]));
   * ```
   */
  rocks: (options: GeneratedLayerOptions = {}): GeneratedLayer =>
    generated(
      {
        density: 0.004,
        cover: patches(90, 0.35, 104),
        headroom: 0,
        scale: [0.3, 2],
        width: [0.65, 1.4],
        align: 0.9,
        lean: 25,
        colors: [0x827f78, 0x9c9486],
      },
      options,
      () => {
        const map = Object.assign(paintStone().toTexture(), {
          wrapS: MirroredRepeatWrapping,
          wrapT: MirroredRepeatWrapping,
        });
        const stone = new MeshLambertMaterial({ map, bumpMap: map, bumpScale: 3, vertexColors: true });
        return [
          [buildRock(5), stone, 50, true],
          [buildRock(1), stone, 180, true],
          [buildRock(0), stone, 500],
        ];
      },
    ),
  /**
   * Knee-high grass, in the colour of the ground.
   *
   * @example
   * ```ts
   * import { Scatter, scatterLayers } from 'karst/three';
   *
   * view.add(new Scatter(world, [scatterLayers.grass({ distance: 30 })]));
   * ```
   */
  grass: (options: GeneratedLayerOptions = {}): GeneratedLayer =>
    generated(
      {
        density: 2.1,
        cover: field.add(field.simplex3({ wavelength: 11, amplitude: 0.7, octaves: 2, salt: 106 }), 0.9),
        materials: GRASSY,
        scale: [0.4, 1.5],
        width: [1, 1.4],
        patchSize: 7,
        align: 0.8,
        groundColor: true,
        colors: [new Color(0.7, 0.72, 1.3), new Color(1.4, 1.1, 1.9), new Color(3, 1.6, 3.5)],
      },
      options,
      () => smallLevels(grass(), FrontSide, [48]),
    ),
  /**
   * Tall grasses in seed and broad-leaved herbs, which make a meadow look wild.
   *
   * @example
   * ```ts
   * import { Scatter, scatterLayers } from 'karst/three';
   *
   * view.add(new Scatter(world, [scatterLayers.weeds({ density: 0.1 })]));
   * ```
   */
  weeds: (options: GeneratedLayerOptions = {}): GeneratedLayer =>
    generated(
      {
        density: 0.3,
        cover: field.max(patches(19, 0.42, 108), 0.2),
        materials: GRASSY,
        scale: [0.7, 1.45],
        width: [0.8, 1.4],
        patchSize: 7,
        align: 0.5,
        lean: 16,
        colors: [0xb9d7b9, 0xebf0dc, new Color(1.25, 1.05, 0.9)],
      },
      options,
      () => smallLevels(weeds(), FrontSide, [75]),
    ),
  /**
   * White, yellow and violet flowers.
   *
   * @example
   * ```ts
   * import { Scatter, scatterLayers } from 'karst/three';
   *
   * view.add(new Scatter(world, [scatterLayers.flowers({ density: 0.2 })]));
   * ```
   */
  flowers: (options: GeneratedLayerOptions = {}): GeneratedLayer =>
    generated(
      {
        density: 0.3,
        cover: patches(26, 0.25, 105),
        materials: GRASSY,
        slope: [0, 32],
        scale: [0.7, 1.15],
        align: 0.5,
        lean: 12,
      },
      options,
      () => smallLevels(flowers(), FrontSide, [45]),
    ),
});
