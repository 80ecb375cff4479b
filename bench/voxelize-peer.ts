// Signed distances from three-mesh-bvh, in a narrow band: one ray for the signs of each column, and far tiles skipped.
import type { TriangleMesh } from 'karst/voxelize';
import { BufferAttribute, BufferGeometry, DoubleSide, Ray, Vector3 } from 'three';
import { CENTER, type HitPointInfo, MeshBVH } from 'three-mesh-bvh/src/index.js';
import { MESH_START, type MeshLattice } from '../src/import/voxelizer/grid/lattice.js';
import { BAND } from '../src/volume/block.js';

// Of the values tried, these are the quickest for the peer.
const TILE = 4;
const BVH_OPTIONS = { strategy: CENTER, maxLeafTris: 4 };

/** In voxels, x fastest, on karst's lattice. Only the samples that can lie in the band are visited. */
export function peerDistances({ positions, indices }: TriangleMesh, lattice: MeshLattice): Float32Array {
  const { min, voxelSize, size, meshEnd } = lattice;
  const inVoxels = positions.map((part, i) => MESH_START + (part - min[i % 3]) / voxelSize);
  const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(inVoxels, 3));
  const bvh = new MeshBVH(geometry.setIndex(new BufferAttribute(indices.slice(), 1)), BVH_OPTIONS);
  const distances = new Float32Array(size[0] * size[1] * size[2]).fill(BAND);

  const point = new Vector3();
  const hit = {} as HitPointInfo;
  const distanceWithin = (limit: number): number =>
    Math.min(bvh.closestPointToPoint(point, hit, 0, limit)?.distance ?? limit, limit);
  const tileReach = BAND + (Math.sqrt(3) * (TILE - 1)) / 2;
  const measureTile = (tileX: number, tileY: number, tileZ: number): void => {
    point.set(tileX, tileY, tileZ).addScalar((TILE - 1) / 2);
    if (distanceWithin(tileReach) === tileReach) return;
    for (let z = tileZ; z < tileZ + TILE; z++) {
      for (let y = tileY; y < tileY + TILE; y++) {
        for (let x = tileX; x < tileX + TILE; x++) {
          point.set(x, y, z);
          distances[x + size[0] * (y + size[1] * z)] = distanceWithin(BAND);
        }
      }
    }
  };
  for (let z = 0; z < meshEnd[2] + BAND; z += TILE) {
    for (let y = 0; y < meshEnd[1] + BAND; y += TILE) {
      for (let x = 0; x < meshEnd[0] + BAND; x += TILE) measureTile(x, y, z);
    }
  }

  const ray = new Ray(new Vector3(), new Vector3(0, 0, 1));
  for (let y = Math.ceil(MESH_START); y < meshEnd[1]; y++) {
    for (let x = Math.ceil(MESH_START); x < meshEnd[0]; x++) {
      ray.origin.set(x, y, 0);
      const depths = bvh.raycast(ray, DoubleSide).map(({ distance }) => distance);
      depths.sort((a, b) => a - b);
      for (let entry = 0; entry + 1 < depths.length; entry += 2) {
        for (let z = Math.ceil(depths[entry]); z < depths[entry + 1]; z++) {
          distances[x + size[0] * (y + size[1] * z)] *= -1;
        }
      }
    }
  }
  return distances;
}
