// Places a layer's instances in a tile, from the seed and the field alone. Edits only ever take them away.
import { add, addScaled, divide, dot, length, subtract, type Vec3, vec3 } from '../core/geometry.js';
import type { KernelExports } from '../kernels/exports.js';
import { instantiate, type Kernel, writeSegments } from '../kernels/kernel.js';
import { unpackMesh } from '../mesh/unpack.js';
import { BLOCK_SIDE } from '../storage/block.js';
import { chances, tileSeed } from './chance.js';
import type { Rule, SowingOrder } from './order.js';
import { settle, spotsOn } from './spots.js';

/** In voxels: the lowest sample of the headroom, which clears the slope that the spot is on. */
const HEADROOM_FROM = 2;
const MAX_HEADROOM_SAMPLES = 64;

export class Sower {
  private covers?: KernelExports;

  constructor(private readonly kernel: Kernel) {}

  sow({ rule, tiles, milliseconds, covers }: SowingOrder): Float32Array<ArrayBuffer> {
    if (covers) {
      this.covers ??= instantiate(this.kernel.module, { readDistances() {}, readMaterials() {} }, covers);
      writeSegments(this.covers.memory, covers);
    }
    const deadline = performance.now() + milliseconds;
    const harvest: number[] = [];
    for (let i = 0; i < tiles.length && (i === 0 || performance.now() < deadline); i += 3) {
      this.sowTile(rule, tiles[i], tiles[i + 1], tiles[i + 2], harvest);
    }
    return new Float32Array(harvest);
  }

  private sowTile(rule: Rule, x: number, y: number, z: number, harvest: number[]): void {
    const { kernel } = this;
    const { lod, center, height, flatness, materials } = rule;
    const { voxelSize } = kernel.image;
    const countAt = harvest.push(0) - 1;
    const side = BLOCK_SIDE << lod;
    const corner = vec3(x * side, y * side, z * side);
    const origin = vec3(kernel.snap(corner.x), kernel.snap(corner.y), kernel.snap(corner.z));
    const isWithin = (point: Vec3, margin: number): boolean => {
      const altitude = center ? length(subtract(point, center)) : point.y;
      return altitude >= height[0] - margin && altitude <= height[1] + margin;
    };
    if (!isWithin(addScaled(origin, vec3(side, side, side), voxelSize / 2), side * voxelSize)) return;
    const packed = kernel.meshChunk(null, corner.x, corner.y, corner.z, lod, 0);
    if (!packed) return;

    const random = chances(tileSeed(rule.seed, x, y, z));
    const suggested = spotsOn(unpackMesh(packed), rule.density, random);
    const isOpen = new Map<number, boolean>();
    for (const { position, normal, material } of lod > 0 ? settle(kernel, suggested, corner, lod) : suggested) {
      // Drawn first, so that a change of rules moves nothing that both allow.
      const luck = random();
      const point = add(origin, position);
      const outward = center ? subtract(point, center) : vec3(0, 1, 0);
      const up = divide(outward, length(outward));
      const level = dot(normal, up);
      if (!(level >= flatness[0] && level <= flatness[1] && isWithin(point, 0))) continue;
      if (materials && !materials.includes(material)) continue;
      const voxel = vec3(
        Math.round(point.x / voxelSize),
        Math.round(point.y / voxelSize),
        Math.round(point.z / voxelSize),
      );
      const cover = rule.cover ? this.coverAt(rule.cover, point, voxel) : 1;
      if (!(luck < cover)) continue;
      const key = voxel.x - corner.x + 2 * side * (voxel.y - corner.y + 2 * side * (voxel.z - corner.z));
      if (!isOpen.has(key)) isOpen.set(key, this.hasHeadroom(voxel, up, rule.headroom / voxelSize));
      if (!isOpen.get(key)) continue;
      harvest.push(position.x, position.y, position.z, normal.x, normal.y, normal.z, material, Math.min(cover, 1));
      harvest[countAt]++;
    }
  }

  private coverAt(program: number, point: Vec3, voxel: Vec3): number {
    const past = addScaled(point, voxel, -this.kernel.image.voxelSize);
    return (this.covers as KernelExports).probe(program, voxel.x, voxel.y, voxel.z, past.x, past.y, past.z);
  }

  private hasHeadroom({ x, y, z }: Vec3, up: Vec3, voxels: number): boolean {
    const points: number[] = [];
    const step = Math.max(1, voxels / MAX_HEADROOM_SAMPLES);
    for (let rise = HEADROOM_FROM; rise <= voxels; rise += step) {
      points.push(Math.round(x + up.x * rise), Math.round(y + up.y * rise), Math.round(z + up.z * rise));
    }
    return !this.kernel.solidsAt(points).includes(1);
  }
}
