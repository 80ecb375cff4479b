// Spreads the volume of voxels over the world's lattice, each among the eight samples around it.
import type { Vec3 } from '../../../base/maths/vector.js';
import { BLOCK_SAMPLES, BLOCK_SIDE, sampleIndex } from '../../../volume/block.js';

export interface DepositTile {
  /** The tile's lowest sample. */
  readonly x: number;
  readonly y: number;
  readonly z: number;
  /** In cubic voxels of the world. */
  readonly volumes: Float32Array;
  /** The largest share that one voxel gave each sample, with that voxel's stored colour and its material. */
  readonly most: Float32Array;
  readonly colors: Uint32Array;
  readonly materials: Uint8Array;
}

const cornerOf = (sample: number): number => sample & -BLOCK_SIDE;

export class Deposit {
  readonly tiles = new Map<string, DepositTile>();
  /** In cubic voxels of the world. */
  volume = 0;
  /** A cache of the last tiles used, by the parity of their position, so that neighbours do not evict each other. */
  private readonly recent: (DepositTile | undefined)[] = new Array(8);

  /** `ratio` is a voxel's side, in the world's. */
  constructor(private readonly ratio: number) {}

  /** The position is in the rubble's voxels. */
  add(position: Vec3, color: number, material: number): void {
    const { ratio } = this;
    this.volume += ratio ** 3;
    // Voxels larger than the world's would leave samples out, so they go in eighths.
    const parts = ratio > 1 ? 8 : 1;
    for (let part = 0; part < parts; part++) {
      const aside = (bit: number): number => (parts === 1 ? 0 : part & bit ? 0.25 : -0.25);
      const [x, y, z] = [position.x + aside(1), position.y + aside(2), position.z + aside(4)];
      this.spread(x * ratio, y * ratio, z * ratio, ratio ** 3 / parts, color, material);
    }
  }

  /** The tile that holds a sample, which is made if there is none yet. */
  tileAt(sampleX: number, sampleY: number, sampleZ: number): DepositTile {
    const slot = ((sampleX >> 4) & 1) | ((sampleY >> 3) & 2) | ((sampleZ >> 2) & 4);
    const x = cornerOf(sampleX);
    const y = cornerOf(sampleY);
    const z = cornerOf(sampleZ);
    const last = this.recent[slot];
    if (last?.x === x && last.y === y && last.z === z) return last;
    const tile = this.find(x, y, z) ?? {
      ...{ x, y, z, volumes: new Float32Array(BLOCK_SAMPLES), most: new Float32Array(BLOCK_SAMPLES) },
      ...{ colors: new Uint32Array(BLOCK_SAMPLES), materials: new Uint8Array(BLOCK_SAMPLES) },
    };
    this.tiles.set(`${x} ${y} ${z}`, tile);
    this.recent[slot] = tile;
    return tile;
  }

  find(x: number, y: number, z: number): DepositTile | undefined {
    return this.tiles.get(`${cornerOf(x)} ${cornerOf(y)} ${cornerOf(z)}`);
  }

  private spread(u: number, v: number, w: number, volume: number, color: number, material: number): void {
    for (let corner = 0; corner < 8; corner++) {
      const x = Math.floor(u) + (corner & 1);
      const y = Math.floor(v) + ((corner >> 1) & 1);
      const z = Math.floor(w) + (corner >> 2);
      const share = volume * (1 - Math.abs(u - x)) * (1 - Math.abs(v - y)) * (1 - Math.abs(w - z));
      const tile = this.tileAt(x, y, z);
      const index = sampleIndex(x, y, z);
      // The samples beside it may change too.
      if (tile.volumes[index] === 0) {
        for (const step of [-1, 1]) {
          this.tileAt(x + step, y, z);
          this.tileAt(x, y + step, z);
          this.tileAt(x, y, z + step);
        }
      }
      tile.volumes[index] += share;
      if (share <= tile.most[index]) continue;
      tile.most[index] = share;
      tile.colors[index] = color;
      tile.materials[index] = material;
    }
  }
}
