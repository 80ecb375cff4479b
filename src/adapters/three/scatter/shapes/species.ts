// The kinds of branching trees and shrubs.
import { Color } from 'three';
import { branching } from './branching.js';
import type { TreeParts } from './impostor.js';

/** Low and spreading, as an oak is. */
export const broadleaf = (): TreeParts =>
  branching({
    seed: 3,
    side: 512,
    spray: { colors: [0x546c42, 0x82965c], twigs: 64, length: 0.052, width: 0.26, spacing: 0.4 },
    bark: 0x978b7b,
    trunk: { radius: 0.27, crook: 0.8 },
    crown: [4.2, 11],
    spread: 4.6,
    waist: 0.3,
    limbs: 18,
    climb: 0.75,
    clumpRadius: 1.75,
    clumpHeight: 0.8,
    cards: [11, 3],
  });

/** A Scots pine, whose bark is orange towards the top. */
export const pine = (): TreeParts =>
  branching({
    seed: 21,
    side: 256,
    spray: { colors: [0x4d6350, 0x788b66], twigs: 44, length: 0.06, width: 0.06, spacing: 0.12 },
    bark: 0x998a7c,
    trunk: { radius: 0.25, crook: 0.55, upperTint: new Color(1.7, 1.1, 0.75) },
    crown: [10.5, 18],
    spread: 3.5,
    waist: 0.4,
    limbs: 15,
    climb: 0.25,
    clumpRadius: 1.5,
    clumpHeight: 0.55,
    cards: [10, 3],
  });

export const birch = (): TreeParts =>
  branching({
    seed: 32,
    side: 256,
    spray: { colors: [0x607b48, 0x8ba060], twigs: 42, length: 0.042, width: 0.3, spacing: 0.62 },
    bark: 0xd9d6cc,
    marks: { color: 0x45403b, count: 110 },
    trunk: { radius: 0.15, crook: 0.5 },
    crown: [4.4, 13],
    spread: 2.3,
    waist: 0.35,
    limbs: 18,
    climb: 1.1,
    clumpRadius: 1.1,
    clumpHeight: 1.3,
    cards: [9, 3],
  });

/** A dead tree, bleached grey. */
export const snag = (): TreeParts =>
  branching({
    seed: 44,
    side: 256,
    bark: 0xb0a89c,
    trunk: { radius: 0.27, crook: 0.4 },
    crown: [3.5, 11.5],
    spread: 2.8,
    waist: 0.2,
    limbs: 12,
    climb: 0.45,
    clumpRadius: 0.9,
    clumpHeight: 0.9,
    cards: [2, 0],
  });

/** Grey-green, as sagebrush is. */
export const shrub = (): TreeParts =>
  branching({
    seed: 6,
    side: 256,
    spray: { colors: [0x76804f, 0xb0b47e], twigs: 50, length: 0.05, width: 0.24, spacing: 0.45 },
    bark: 0x8d7a62,
    crown: [0.05, 0.9],
    spread: 0.7,
    waist: 0.2,
    limbs: 7,
    climb: 1,
    clumpRadius: 0.46,
    clumpHeight: 1,
    cards: [6, 2],
  });
