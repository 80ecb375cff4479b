// The fire and dust of blasts and landings.
import { type Camera, Color, MathUtils, Vector3 } from 'three';
import { checkChoice, checkNotNegative, checkObject, checkVec3 } from '../../../../base/check.js';
import type { Vec3 } from '../../../../base/maths/vector.js';
import type { DestructionEvents } from '../../../../features/destruction/types.js';
import type { World } from '../../../../world/types.js';
import type { Skylight } from '../../tsl/skylight.js';
import { type FrameUniforms, upAt } from '../frame-uniforms.js';
import { type Billboard, Billboards, MAX_BILLBOARDS } from './billboards.js';

type Impact = Pick<DestructionEvents<unknown>['impact'], 'point' | 'radius'> &
  Partial<DestructionEvents<unknown>['impact']>;

/** The dust of a `Landscape`. Blasts and landings of the world's destruction raise it by themselves. */
export interface Dust {
  /** The puffs that are in the air. */
  readonly count: number;
  /**
   * Raises the dust of a landing, or with `cause: 'explosion'` the fire and dust of a blast.
   *
   * @example
   * ```ts
   * declare const landscape: import('karst/landscape').Landscape;
   * landscape.dust.raise({ point: camera.position, radius: 3, cause: 'explosion' });
   * ```
   */
  raise(impact: Impact): void;
  /**
   * Adds one puff of smoke, as behind a rocket.
   *
   * @example
   * ```ts
   * declare const landscape: import('karst/landscape').Landscape;
   * landscape.dust.trail({ x: 0, y: 50, z: 0 });
   * ```
   */
  trail(point: Vec3): void;
  /**
   * Moves the dust on without a frame. `Landscape.update` does it for each frame.
   *
   * @example
   * ```ts
   * declare const landscape: import('karst/landscape').Landscape;
   * landscape.dust.advance(0.5);
   * ```
   */
  advance(seconds: number): void;
}

/** How a kind of particle behaves. Lengths are in radii of the impact, and times in seconds. */
interface ParticleKind {
  life: number;
  /** The radius at birth, and the radius that the particle grows toward. */
  radii: [number, number];
  /** How far it is thrown before the air stops it, and how soon that is. */
  reach: number;
  drag: number;
  /** Metres a second, upward. */
  rise: number;
  opacity: number;
  /** How long it takes to thicken, so that the fire shows first, and how long it burns. */
  onset?: number;
  burn?: number;
}

const FLASH: ParticleKind = { life: 0.22, radii: [1.3, 2.2], reach: 0, drag: 12, rise: 0, opacity: 1, burn: 1 };
const FIRE: ParticleKind = { life: 3, radii: [0.35, 0.7], reach: 1.3, drag: 6, rise: 3.2, opacity: 0.95, burn: 1.3 };
const JET: ParticleKind = { life: 2.6, radii: [0.1, 0.34], reach: 3, drag: 3.5, rise: -0.8, opacity: 0.55, onset: 0.3 };
const CLOUD: ParticleKind = {
  life: 5.5,
  radii: [0.35, 1],
  reach: 1.9,
  drag: 1.3,
  rise: 0.9,
  opacity: 0.36,
  onset: 0.5,
};
const TRAIL: ParticleKind = {
  life: 1.1,
  radii: [0.2, 0.5],
  reach: 0.15,
  drag: 2,
  rise: 0.5,
  opacity: 0.45,
  burn: 0.14,
};

/** Ground is paler as dust. */
const PALE = new Color(0xc9bba4);
const [SOOT, SMOKE] = [new Color(0x4a4540), new Color(0xdddddd)];
/** In metres a second: a landing that raises its full share of dust. */
const HARD_LANDING = 14;

interface Particle extends Billboard {
  kind: ParticleKind;
  scale: number;
  /** The part of its throw that is still to go. */
  way: Vector3;
  age: number;
  life: number;
  spin: number;
}

const upward = new Vector3();

export class DustParticles implements Dust {
  readonly object: Billboards;
  private readonly particles: Particle[] = [];

  constructor(
    private readonly world: World,
    private readonly center: Vec3 | undefined,
    private readonly uniforms: FrameUniforms,
    private readonly skylight?: Skylight,
  ) {
    this.object = new Billboards(uniforms);
  }

  get count(): number {
    return this.particles.length;
  }

  raise(impact: Impact): void {
    const { speed = HARD_LANDING, material = 0, cause = 'landing' } = checkObject(impact, 'impact');
    const [point, radius] = [checkVec3(impact.point, 'impact.point'), checkNotNegative(impact.radius, 'impact.radius')];
    checkChoice(cause, 'impact.cause', ['landing', 'explosion']);
    const up = upAt(this.center, point, new Vector3());
    const above = up.clone().multiplyScalar(2).add(point);
    const daylight = this.skylight ? Math.max(this.skylight.lightAt(above), this.skylight.lightAt(point), 0.03) : 1;
    const color = new Color(this.world.materials[material]?.color).lerp(PALE, 0.6).multiplyScalar(daylight);
    const anyWay = (lift: number): Vector3 => new Vector3().randomDirection().addScaledVector(up, lift).normalize();
    const alongGround = (): Vector3 =>
      anyWay(0)
        .projectOnPlane(up)
        .normalize()
        .addScaledVector(up, 0.35 * Math.random());
    if (cause === 'landing') {
      const force = Math.min(speed / HARD_LANDING, 1);
      const scale = MathUtils.clamp(radius * (0.3 + 0.6 * force), 0.6, 10);
      // A shower of stones leaves room for the next blast.
      const count = this.count > 0.7 * MAX_BILLBOARDS ? 1 : 1.6 * force * scale;
      for (let i = 0; i < count; i++) this.add(CLOUD, point, scale, color, alongGround().multiplyScalar(Math.random()));
      return;
    }
    this.add(FLASH, point, radius, SOOT, up);
    const soot = SOOT.clone().multiplyScalar(daylight).lerp(color, 0.25);
    for (let i = 0; i < 14; i++) this.add(FIRE, point, radius, soot, anyWay(0.4).multiplyScalar(Math.random()));
    for (let i = 0; i < 12; i++) this.add(CLOUD, point, radius, color, alongGround());
    for (let jet = 0; jet < 7; jet++) {
      const way = anyWay(0.8).multiplyScalar(MathUtils.randFloat(0.6, 1));
      for (let i = 3; i <= 8; i++)
        this.add(JET, point, radius * (1.5 - i / 9), color, way.clone().multiplyScalar(i ** 1.7 / 22));
    }
  }

  trail(point: Vec3): void {
    this.add(TRAIL, checkVec3(point, 'point'), 1, SMOKE, new Vector3().randomDirection());
  }

  advance(seconds: number): void {
    checkNotNegative(seconds, 'seconds');
    const { particles } = this;
    let living = 0;
    for (const particle of particles) if (particle.age + seconds < particle.life) particles[living++] = particle;
    particles.length = living;
    for (const particle of particles) {
      const { kind, position, way, scale } = particle;
      const share = 1 - Math.exp(-kind.drag * seconds);
      position.addScaledVector(way, share).addScaledVector(upAt(this.center, position, upward), kind.rise * seconds);
      way.multiplyScalar(1 - share);
      particle.age += seconds;
      particle.angle += particle.spin * seconds;
      const spent = particle.age / particle.life;
      particle.radius =
        scale * (MathUtils.lerp(...kind.radii, 1 - Math.exp(-kind.drag * particle.age)) + 0.3 * spent * kind.radii[1]);
      particle.opacity = kind.opacity * (1 - MathUtils.smoothstep(spent, 0.1, 1));
      if (kind.onset) particle.opacity *= Math.min(particle.age / kind.onset, 1);
      particle.heat = kind.burn ? Math.max(1 - (spent * kind.life) / kind.burn, 0) ** 2 : 0;
    }
  }

  show(camera: Camera): void {
    this.object.show(this.particles, camera);
  }

  private add(kind: ParticleKind, point: Vec3, scale: number, color: Color, direction: Vector3): void {
    if (this.count === MAX_BILLBOARDS) this.particles.shift();
    const { randFloat } = MathUtils;
    // A cloud shades its own far side.
    const shade = 0.74 + 0.3 * MathUtils.clamp(direction.dot(this.uniforms.towardSun.value), -1, 1);
    this.particles.push({
      ...{ kind, age: 0, radius: 0, opacity: 0, heat: 0 },
      position: new Vector3().copy(point),
      inView: new Vector3(),
      way: direction.clone().multiplyScalar(kind.reach * scale),
      scale: scale * randFloat(0.75, 1.2),
      color: color.clone().multiplyScalar(shade * randFloat(0.75, 1.2)),
      life: kind.life * randFloat(0.65, 1.25),
      angle: randFloat(0, 2 * Math.PI),
      spin: randFloat(-0.3, 0.3),
    });
  }
}
