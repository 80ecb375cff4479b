// Convex hulls that together follow a concave solid, in its voxels. The worst hull is halved until all fit, along
// planes of the lattice: the mesh has vertices on those, so the two halves meet exactly.

import { randomAt } from '../../../../base/maths/random.js';
import { clamp } from '../../../../base/maths/vector.js';
import type { MeshArrays } from '../../../../terrain/mesh/chunk.js';
import { orAir } from '../../../../volume/model/samples.js';
import { type Octree, OctreeReader } from '../../../../volume/octree.js';
import { type Hull, hullOf } from './hull.js';

const MAX_HULLS = 64;
const MAX_CORNERS = 32;
/** In voxels: how far a hull may stand out from the mesh, and how far inside it further corners are worth having. */
const BULGE = 0.5;
const SHORTFALL = 0.2;
/** Vertices by which a region is judged, and a cut that is only being tried. */
const JUDGING_POINTS = 320;
const TRYING_POINTS = 64;
const TRYING_CORNERS = 16;
/** Where no cut gains much, as with the first through a ring, this favours the one across the longest side. */
const LENGTH_BIAS = 0.3;

/** The solid between planes: the three low ones, then the three high ones. */
interface Region {
  readonly planes: readonly number[];
  /** Offsets into the positions. */
  readonly vertices: readonly number[];
}

interface Judged extends Region {
  readonly hull: Hull;
  /** About the volume by which the hull is wrong, beyond the tolerance. */
  error: number;
  /** The vertex in the deepest hollow. */
  readonly hollow: number;
}

function thinned(vertices: readonly number[], count: number): readonly number[] {
  if (vertices.length <= count) return vertices;
  const picked: number[] = [];
  for (let i = 0; i < count; i++) picked.push(vertices[Math.floor(((i + randomAt(0, i)) * vertices.length) / count)]);
  return picked;
}

/** How far from a vertex, along its normal, the hull ends. */
function depthIn({ faces }: Hull, { positions, normals }: MeshArrays, at: number): number {
  let depth = Infinity;
  for (const face of faces) {
    const climb = face.x * normals[at] + face.y * normals[at + 1] + face.z * normals[at + 2];
    const height = face.height(positions, at);
    if (height >= 0) {
      if (climb > 0) return 0;
    } else if (climb * depth > -height) depth = -height / climb;
  }
  return depth < Infinity ? depth : 0;
}

class Decomposition {
  private readonly reader: OctreeReader;

  constructor(
    private readonly mesh: MeshArrays,
    blocks: Octree,
  ) {
    this.reader = new OctreeReader(blocks);
  }

  /** Up to `count` vertices and half as many on the planes, and the corners that lie in the solid. */
  pointsOf({ planes, vertices }: Region, count: number): number[] {
    const { positions } = this.mesh;
    const [minX, minY, minZ, maxX, maxY, maxZ] = planes;
    const isOnPlane = (at: number): boolean => {
      const x = positions[at];
      const y = positions[at + 1];
      const z = positions[at + 2];
      return x === minX || x === maxX || y === minY || y === maxY || z === minZ || z === maxZ;
    };
    const rim = vertices.length > count ? thinned(vertices.filter(isOnPlane), count / 2) : [];
    const points: number[] = [];
    for (const list of [thinned(vertices, count), rim]) {
      for (const at of list) points.push(positions[at], positions[at + 1], positions[at + 2]);
    }
    for (let corner = 0; corner < 8; corner++) {
      const [x, y, z] = [planes[corner & 1 ? 3 : 0], planes[corner & 2 ? 4 : 1], planes[corner & 4 ? 5 : 2]];
      if (Number.isFinite(x + y + z) && orAir(this.reader.distance(x, y, z)) < 0) points.push(x, y, z);
    }
    return points;
  }

  judge(region: Region): Judged {
    const hull = hullOf(this.pointsOf(region, JUDGING_POINTS), MAX_CORNERS, SHORTFALL);
    const judges = thinned(region.vertices, JUDGING_POINTS);
    let [excess, deepest, hollow] = [0, 0, judges[0]];
    for (const at of judges) {
      const depth = depthIn(hull, this.mesh, at);
      excess += Math.max(depth - BULGE, 0);
      if (depth > deepest) [deepest, hollow] = [depth, at];
    }
    const error = (excess / judges.length + Math.max(hull.gap - BULGE, 0) / 2) * region.vertices.length;
    return { ...region, hull, error, hollow };
  }

  /** Null if the region is too small to cut. */
  bestHalves(region: Judged): Region[] | null {
    const { corners } = region.hull;
    const ranges = [0, 1, 2].map((axis) => {
      const along = corners.filter((_, i) => i % 3 === axis);
      return [Math.min(...along), Math.max(...along)];
    });
    const longest = Math.max(...ranges.map(([low, high]) => high - low));
    let [best, least]: [Region[] | null, number] = [null, Infinity];
    for (const [axis, [low, high]] of ranges.entries()) {
      const margin = Math.max((high - low) / 8, 0.5);
      const [first, last] = [Math.ceil(low + margin), Math.floor(high - margin)];
      if (first > last) continue;
      const wanted = [this.mesh.positions[region.hollow + axis], (low + high) / 2];
      for (const plane of new Set(wanted.map((at) => clamp(Math.round(at), first, last)))) {
        const halves = this.halves(region, axis, plane);
        if (halves.some(({ vertices }) => vertices.length === 0)) continue;
        const [below, above] = halves.map((half) => hullOf(this.pointsOf(half, TRYING_POINTS), TRYING_CORNERS, BULGE));
        const cost = (below.volume + above.volume) * (1 - (LENGTH_BIAS * (high - low)) / longest);
        if (cost < least) [best, least] = [halves, cost];
      }
    }
    return best;
  }

  private halves({ planes, vertices }: Region, axis: number, plane: number): Region[] {
    const { positions } = this.mesh;
    const [below, above]: number[][] = [[], []];
    for (const at of vertices) {
      if (positions[at + axis] <= plane) below.push(at);
      if (positions[at + axis] >= plane) above.push(at);
    }
    return [
      { planes: planes.with(axis + 3, plane), vertices: below },
      { planes: planes.with(axis, plane), vertices: above },
    ];
  }
}

/** The corners of each hull. */
export function hullsOf(mesh: MeshArrays, blocks: Octree, working: () => void): number[][] {
  const decomposition = new Decomposition(mesh, blocks);
  const vertices: number[] = [];
  for (let at = 0; at < mesh.positions.length; at += 3) vertices.push(at);
  const most = clamp(Math.round(Math.sqrt(vertices.length) * 0.7) - 5, 1, MAX_HULLS);
  // An error of less than a voxel is a dent that nothing can tell.
  const isWrong = ({ error }: Judged): boolean => error > 1;
  const regions = [decomposition.judge({ planes: [-1, -1, -1, 1, 1, 1].map((side) => side * Infinity), vertices })];
  while (regions.length < most && regions.some(isWrong)) {
    working();
    const worst = regions.reduce((a, b) => (b.error > a.error ? b : a));
    const halves = decomposition.bestHalves(worst);
    if (halves) regions.splice(regions.indexOf(worst), 1, ...halves.map((half) => decomposition.judge(half)));
    else worst.error = 0;
  }
  return regions.map((region) => {
    if (region.vertices.length <= JUDGING_POINTS) return region.hull.corners;
    return hullOf(decomposition.pointsOf(region, Infinity), MAX_CORNERS, SHORTFALL).corners;
  });
}
