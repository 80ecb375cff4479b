// A piece has one material for each sample, and no mixtures. So that a coat of soil on ore does not turn to ore by being
// cut loose, each voxel's worth of such a coat becomes a sample of its own, just under the piece's surface.

import { BlockWriter, materialIn, sampleIndex } from '../../../volume/block.js';
import { amountOfPart, FULL_CUBE, type Mixture, materialOfPart } from '../../../volume/mixtures.js';
import { orAir } from '../../../volume/model/samples.js';
import { blockAt, type Octree, OctreeReader, withBlock } from '../../../volume/octree.js';
import { NEIGHBOURS } from '../../../volume/sample-box.js';
import { blockKey } from './rows.js';

type SamplePoint = readonly [x: number, y: number, z: number];

/** What the cube around a sample of the piece held in the world. */
export interface MixedCube {
  readonly at: SamplePoint;
  readonly mixture: Mixture;
}

export function unmix(blocks: Octree, cubes: readonly MixedCube[]): Octree {
  const reader = new OctreeReader(blocks);
  const distanceAt = (point: SamplePoint): number => orAir(reader.distance(...point));
  const materialAt = (point: SamplePoint): number => materialIn(reader.block(...point), sampleIndex(...point));
  /** The solid samples at and beside a point, deepest first. */
  const solidsAround = ([x, y, z]: SamplePoint): SamplePoint[] =>
    [[0, 0, 0], ...NEIGHBOURS]
      .map(([dx, dy, dz]): SamplePoint => [x + dx, y + dy, z + dz])
      .filter((point) => distanceAt(point) < 0)
      .sort((a, b) => distanceAt(a) - distanceAt(b));

  const writers = new Map<number, { at: SamplePoint; writer: BlockWriter }>();
  const changed = new Set<string>();
  const change = (near: SamplePoint, from: number, to: number): boolean => {
    const at = solidsAround(near).find((point) => materialAt(point) === from && !changed.has(point.join()));
    if (!at) return false;
    changed.add(at.join());
    const entry = writers.get(blockKey(...at)) ?? { at, writer: new BlockWriter(blockAt(blocks, ...at)) };
    writers.set(blockKey(...at), entry);
    entry.writer.setMaterial(sampleIndex(...at), to);
    return true;
  };

  // By pair of materials: the parts of the second that the piece's samples would count as the first.
  const misread = new Map<number, { source: SamplePoint; amount: number }[]>();
  for (const { at, mixture } of cubes) {
    const [source] = distanceAt(at) < 0 ? [at] : solidsAround(at);
    for (const part of source ? mixture : []) {
      const pair = (materialAt(source) << 8) | materialOfPart(part);
      if (!misread.has(pair)) misread.set(pair, []);
      misread.get(pair)?.push({ source, amount: amountOfPart(part) });
    }
  }
  const totalOf = (pair: number): number => misread.get(pair)?.reduce((sum, { amount }) => sum + amount, 0) ?? 0;
  for (const [pair, parts] of misread) {
    const [own, other] = [pair >> 8, pair & 255];
    // Errors the other way round make up for some of these.
    const share = 1 - totalOf((other << 8) | own) / totalOf(pair);
    let owed = 0;
    for (const { source, amount } of share > 0 ? parts : []) {
      owed += share * amount;
      while (owed > FULL_CUBE / 2 && change(source, own, other)) owed -= FULL_CUBE;
    }
  }
  return [...writers.values()].reduce((tree, { at, writer }) => withBlock(tree, ...at, writer.finish()), blocks);
}
