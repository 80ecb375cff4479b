// Ready-made layers, generated on the calling thread. They use stock materials, so any renderer draws them.
import {
  type BufferGeometry,
  Color,
  DoubleSide,
  FrontSide,
  MeshLambertMaterial,
  MirroredRepeatWrapping,
  type Side,
} from 'three';
import { checkMembers, checkPositive } from '../../../base/check.js';
import { field } from '../../../generate/field/field.js';
import type { Field } from '../../../generate/field/graph.js';
import { RULE_MEMBERS } from './check-layer.js';
import { broadleaf, shrub } from './shapes/broadleaf.js';
import { conifer } from './shapes/conifer.js';
import { buildTuft, paintFlowers, paintGrass } from './shapes/grass.js';
import { crossedCards, renderImpostor, type TreeParts } from './shapes/impostor.js';
import { palm } from './shapes/palm.js';
import { buildRock, paintStone } from './shapes/rock.js';
import type { TextureCanvas } from './shapes/texture-canvas.js';
import type { ScatterLayer, ScatterLevel, ScatterRules } from './types.js';

export interface GeneratedLayerOptions extends Partial<ScatterRules> {
  /** How far the last level reaches, in metres. The nearer levels' distances keep their proportion to it. */
  distance?: number;
}

export interface GeneratedLayer extends ScatterLayer {
  levels: readonly (ScatterLevel & { material: MeshLambertMaterial })[];
  /**
   * Frees the layer's geometries, materials and textures.
   *
   * @example
   * ```ts
   * import { scatterLayers } from 'karst/three';
   *
   * const palms = scatterLayers.palms();
   * palms.dispose();
   * ```
   */
  dispose(): void;
}

type GeneratedLevel = GeneratedLayer['levels'][number];
type LevelParts = [geometry: BufferGeometry, material: MeshLambertMaterial, distance: number, castShadow?: boolean];

const cutOut = (canvas: TextureCanvas, side: Side): MeshLambertMaterial =>
  new MeshLambertMaterial({ map: canvas.toTexture(), vertexColors: true, alphaTest: 0.45, side });

/** Noise that is over 1 on about `share` of the ground, and under 0 on most of the rest. */
const patches = (wavelength: number, share: number, salt: number): Field =>
  field.add(field.simplex3({ wavelength, amplitude: 7, octaves: 3, salt }), 7 * (share - 0.4));

function generated(rules: ScatterRules, options: GeneratedLayerOptions, generate: () => LevelParts[]): GeneratedLayer {
  const { distance: wanted, ...changes } = checkMembers(options, 'options', [...RULE_MEMBERS, 'distance']);
  if (wanted !== undefined) checkPositive(wanted, 'distance');
  const parts = generate();
  const farthest = parts[parts.length - 1][2];
  const levels = parts.map(
    ([geometry, material, distance, castShadow = false]): GeneratedLevel => ({
      geometry,
      material,
      distance: (distance / farthest) * (wanted ?? farthest),
      castShadow,
    }),
  );
  const dispose = (): void => {
    for (const [geometry, material] of parts) for (const part of [geometry, material, material.map]) part?.dispose();
  };
  return { ...rules, ...changes, levels, dispose };
}

function treeLevels({ canvas, near, middle, outline, farthest }: TreeParts, distances: number[]): LevelParts[] {
  const foliage = cutOut(canvas, DoubleSide);
  const picture = cutOut(renderImpostor(near, canvas, outline), FrontSide);
  const parts: LevelParts[] = [
    [near.toGeometry(), foliage, distances[0], true],
    [middle.toGeometry(), foliage, distances[1], true],
    [crossedCards(outline).toGeometry(), picture, distances[2]],
  ];
  if (!farthest) return parts;
  return [
    ...parts,
    [farthest.toGeometry(), new MeshLambertMaterial({ map: picture.map, vertexColors: true }), distances[3]],
  ];
}

const GRASSY = ['grass'];
/** The cover of both conifers and broadleaf trees, so that together they make one mixed wood. */
const woods = (): Field => patches(520, 0.42, 101);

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
   * Spruces, 10 to 24 m tall.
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
        scale: [0.6, 1.4],
        lean: 5,
        colors: [0xb4c8c8, 0xe6f0dc, 0xfffad2],
      },
      options,
      () => treeLevels(conifer(), [55, 170, 700, 1600]),
    ),
  /**
   * Broadleaf trees with round crowns, 8 to 15 m tall.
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
        scale: [0.7, 1.3],
        lean: 8,
        colors: [0xb4d2c8, 0xe6f0dc, 0xfffac8],
      },
      options,
      () => treeLevels(broadleaf(), [70, 200, 1400]),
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
        align: 0.5,
        colors: [0xbed7be, 0xffffff, 0xffe1b4],
      },
      options,
      () => treeLevels(shrub(), [45, 130, 500]),
    ),
  /**
   * Boulders up to 5 m across, in the colour of the standard rock.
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
        scale: [0.3, 2.2],
        align: 0.9,
        lean: 25,
        colors: [0x777570, 0x948e85],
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
        cover: field.add(field.simplex3({ wavelength: 11, amplitude: 0.6, octaves: 2, salt: 106 }), 0.75),
        materials: GRASSY,
        scale: [0.5, 1.45],
        align: 0.8,
        groundColor: true,
        colors: [new Color(1.2, 1.2, 1.9), new Color(1.6, 1.4, 2.2), new Color(2.15, 1.55, 2.5)],
      },
      options,
      () => [[buildTuft(4, 1.1, 0.55).toGeometry(), cutOut(paintGrass(), FrontSide), 48]],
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
      () => [
        [
          buildTuft(3, 0.7, 0.68).toGeometry(),
          cutOut(paintFlowers([0xffffff, 0xf7d33c, 0xffffff, 0x9a7be0]), FrontSide),
          45,
        ],
      ],
    ),
});
