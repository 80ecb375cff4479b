// The Bomb tool: throwing, flight and explosion.
import type { Ray, Vec3 } from 'karst';
import type { Landscape } from 'karst/landscape';
import type { Piece } from 'karst/rapier';
import { color, normalView } from 'three/tsl';
import { Group, Mesh, MeshBasicNodeMaterial, SphereGeometry, Vector3 } from 'three/webgpu';
import { BROKEN_PIECES, type HistoryEntry, isSamePoint } from '../editing/history-entry.js';
import { aimAt, type Target, type ToolContext } from '../editing/tool-context.js';
import { upAt } from '../world/presets.js';
import type { RubbleController } from './rubble-controller.js';

/** A bomb's strength, which breaks rock and leaves ore. */
export const STRENGTH = 3;
/** In m/s², and in metres a second along the line to the target. */
const [GRAVITY, SPEED] = [20, 75];
/** In seconds: the shortest flight, and how long a bomb that meets nothing flies. */
const [LEAST_FLIGHT, FUSE] = [0.45, 6];
/** In metres: how far from the eye a bomb starts, and the gap between the particles of its trail. */
const [ARM, TRAIL_STEP] = [0.5, 0.6];

/** How deep under a surface a bomb goes off, in blast radii. */
const BITE = 0.15;

interface Bomb {
  mesh: Mesh;
  velocity: Vector3;
  gravity: Vector3;
  radius: number;
  /** In seconds from now. */
  fuse: number;
  goOff(work: (entry: HistoryEntry) => unknown): Promise<void>;
}

/** `normal` is that of the surface at the point, if there is one. */
type Spot = { point: Vec3; normal?: Vec3 };

/** Bombs in flight. Each goes off at the first ground or piece that it meets. */
export class Bombs {
  readonly object = new Group();
  private readonly flying = new Set<Bomb>();
  private readonly geometry = new SphereGeometry(0.3, 16, 10);
  private readonly material = new MeshBasicNodeMaterial({ fog: false });

  constructor(
    private readonly context: ToolContext & {
      readonly rubbleController: RubbleController;
      readonly scenery: { readonly landscape: Landscape };
    },
    private readonly onError: (error: unknown) => void,
  ) {
    this.material.colorNode = color(0x60666e).mul(normalView.y.mul(0.5).add(0.5).pow(4).add(0.05));
  }

  /** Throws a bomb on an arc that ends at the target, if there is one. */
  throw({ origin, direction }: Ray, target: Target | null, radius: number): void {
    const up = upAt(this.context.preset, origin);
    const mesh = new Mesh(this.geometry, this.material);
    mesh.position.crossVectors(direction, up).sub(up).multiplyScalar(ARM).add(origin);
    const gravity = new Vector3().copy(up).multiplyScalar(-GRAVITY);
    const velocity = new Vector3().copy(direction).setLength(SPEED);
    const seconds = Math.max((target?.distance ?? 0) / SPEED, LEAST_FLIGHT);
    if (target) {
      velocity
        .subVectors(target.point, mesh.position)
        .divideScalar(seconds)
        .addScaledVector(gravity, -seconds / 2);
    }
    const goOff = this.context.history.postpone('Bomb', { undo: () => this.remove(bomb), redo: () => this.add(bomb) });
    // Only the GPU knows where rubble is, so a bomb that is aimed at some goes off on time instead.
    const bomb: Bomb = { mesh, velocity, gravity, radius, fuse: target?.isRubble ? seconds : FUSE, goOff };
    this.add(bomb);
  }

  detonate(spot: Spot, radius: number): void {
    this.context.history.perform('Blast', (entry) => this.explode(entry, spot, radius)).catch(this.onError);
  }

  update(seconds: number): void {
    if (seconds === 0) return;
    for (const bomb of this.flying) {
      const { mesh, velocity, gravity } = bomb;
      const move = velocity
        .clone()
        .addScaledVector(gravity, seconds / 2)
        .multiplyScalar(seconds);
      velocity.addScaledVector(gravity, seconds);
      const hit = aimAt(this.context, { origin: mesh.position, direction: move }, move.length());
      const end = hit?.point ?? move.add(mesh.position);
      const puffs = Math.ceil(mesh.position.distanceTo(end) / TRAIL_STEP);
      for (let i = 1; i <= puffs; i++)
        this.context.scenery.landscape.dust.trail(mesh.position.clone().lerp(end, i / puffs));
      mesh.position.copy(end);
      bomb.fuse -= seconds;
      if (!hit && bomb.fuse > 0) continue;
      this.remove(bomb);
      // An undo that is already on its way may still call it off. After a redo, it then goes off where it is.
      bomb.fuse = 0;
      bomb.goOff((entry) => this.explode(entry, hit ?? { point: end }, bomb.radius)).catch(this.onError);
    }
  }

  clear(): void {
    this.flying.clear();
    this.object.clear();
  }

  private add(bomb: Bomb): true {
    this.flying.add(bomb);
    this.object.add(bomb.mesh);
    return true;
  }

  private remove(bomb: Bomb): true {
    this.flying.delete(bomb);
    bomb.mesh.removeFromParent();
    return true;
  }

  private async explode(entry: HistoryEntry, { point, normal }: Spot, radius: number): Promise<void> {
    const position = new Vector3().copy(point);
    if (normal) position.addScaledVector(normal, -BITE * radius);
    const { world, pieces, rubbleController, server } = this.context;
    if (server) {
      entry.irreversibleNotice = "A server's blast stays.";
      return server.blast(position, radius);
    }
    const destruction = await pieces.ready();
    rubbleController.applyBlast(entry, position, radius);
    if (!destruction) {
      const shape = { type: 'sphere', center: position, radius } as const;
      return entry.record(await world.edit({ type: 'dig', shape, power: STRENGTH }, entry.options));
    }
    const blast = await destruction.explode({ position, radius, strength: STRENGTH }, entry.options);
    entry.record(blast.edit);
    const isOlder = ({ home }: Piece): boolean => !entry.homes.some((each) => isSamePoint(each, home));
    if (blast.pieces.some(isOlder)) entry.irreversibleNotice = BROKEN_PIECES;
  }
}
