// The search for places where the arch and the tower stand well, in view of the start.
import type { Vec3, World } from 'karst';
import { MathUtils, Vector3 } from 'three/webgpu';
import { depthAt, heightAt, type Land, upAt } from '../scenery/lands.js';
import { carryYaw, levelFrame, type Pose } from '../scenery/pose.js';
import { Survey } from '../world/survey.js';
import { ANKLE, ARCH_CORE, HALF_SPAN, type Site, TOWER_CORE } from './shapes.js';

interface Wish {
  /** Metres across, from the middle. */
  feet: number[];
  core: number[][];
  /** The best comes first: degrees to the left of the view, metres from the eye, and degrees that it is turned. */
  bearings: number[];
  distances: number[];
  twists: number[];
  /** In degrees: how far from the middle of the view it may be. */
  aside: number;
}

const ARCH: Wish = {
  feet: [-HALF_SPAN, HALF_SPAN],
  core: ARCH_CORE,
  bearings: [8, -8, 20, -20, 32, -32, 45, -45, 70, -70],
  distances: [145, 170, 120, 100],
  twists: [15, -25, 50, -55],
  aside: 20,
};
const TOWER: Wish = {
  feet: [0],
  core: TOWER_CORE,
  bearings: [-33, 33, -42, 42, -52, 52, 0],
  distances: [120, 150, 100, 175, 80],
  twists: [0],
  aside: 36,
};
/** In metres: how far above the eye a foot may stand, and how far below. */
const [HIGHEST, LOWEST] = [45, 130];
/** In metres. A foot goes on this far under the ground, for a slope; and two landmarks keep this far apart. */
const [FOOTING, APART] = [14, 34];
/** Of turning away from the start's own view, which was chosen for its scenery and its light. */
const DEGREES_PER_FAULT = 12;
/** A site with no more faults than this ends the search. Each try adds to that, as the visitor is waiting. */
const [FINE, IMPATIENCE] = [0.9, 0.035];

interface Candidate {
  site: Site;
  bearing: number;
  ankles: Vector3[];
  faults: number;
}

class Search {
  private readonly survey: Survey;

  constructor(
    private readonly world: World,
    private readonly land: Land,
    private readonly start: Pose,
  ) {
    this.survey = new Survey(world, land);
  }

  /** With an `other`, bearings are from that one's. */
  find(wish: Wish, other?: Candidate): Candidate | undefined {
    const tries = wish.bearings.flatMap((bearing, i) =>
      wish.distances.flatMap((distance, j) =>
        wish.twists.map((twist, k) => ({ bearing, distance, twist, faults: 0.2 * i + 0.25 * j + 0.3 * k })),
      ),
    );
    let best: Candidate | undefined;
    for (const [tried, { bearing, distance, twist, faults }] of tries.sort((a, b) => a.faults - b.faults).entries()) {
      if (best && best.faults <= Math.max(FINE + IMPATIENCE * tried, faults)) break;
      const seated = this.seat(wish, bearing + (other?.bearing ?? 0), distance, twist);
      if (seated) {
        seated.faults += Math.max(Math.abs(seated.bearing) - wish.aside, 0) / DEGREES_PER_FAULT;
        seated.faults += faults + (other ? this.crowding(seated, other) : 0);
        if (seated.faults < (best?.faults ?? Infinity)) seated.faults += this.hindrances(wish, seated);
        if (seated.faults < (best?.faults ?? Infinity)) best = seated;
      }
    }
    return best;
  }

  /** Null if a foot has no ground. In the sea, the ankle is above the water. */
  private seat({ feet }: Wish, bearing: number, distance: number, twist: number): Candidate | null {
    const { land } = this;
    const { eye } = this.start;
    const yaw = this.start.yaw + bearing;
    const origin = new Vector3(0, 0, -distance).applyQuaternion(levelFrame(land, eye, yaw)).add(eye);
    const up = new Vector3().copy(upAt(land, origin));
    origin.addScaledVector(up, heightAt(land, eye) - heightAt(land, origin));
    const frame = levelFrame(land, origin, carryYaw(land, eye, origin, yaw) + twist);
    const [floors, levels, ankles]: [number[], number[], Vector3[]] = [[], [], []];
    let faults = 0;
    for (const across of feet) {
      const above = new Vector3(across, HIGHEST, 0).applyQuaternion(frame).add(origin);
      const ground = this.world.raycast(
        { origin: above, direction: up.clone().negate() },
        { maxDistance: HIGHEST + LOWEST },
      );
      if (!ground?.distance) return null;
      const water = Math.max(depthAt(land, ground.point), 0);
      floors.push(HIGHEST - ground.distance);
      levels.push(HIGHEST - ground.distance + water);
      ankles.push(above.addScaledVector(up, water + ANKLE - ground.distance));
      faults += water / 60 + 3 * (1 - up.dot(ground.normal));
    }
    const [left, right = left] = levels;
    const [level, tilt] = [(left + right) / 2, (right - left) / 2];
    const site = {
      origin: origin.addScaledVector(up, level),
      frame,
      tilt,
      depth: level - Math.min(...floors) + FOOTING,
    };
    return { site, bearing, ankles, faults: faults + (tilt / 9) ** 2 + (level / 35) ** 2 };
  }

  /** Ground or trees that hide an ankle, and ground that touches the rest. */
  private hindrances({ core }: Wish, { site, ankles }: Candidate): number {
    const { world } = this;
    const { eye } = this.start;
    const isHidden = (ankle: Vector3): boolean =>
      world.raycast({ origin: eye, direction: ankle.clone().sub(eye) }, { maxDistance: ankle.distanceTo(eye) }) !==
      null;
    const touches = ([across, rise]: number[]): boolean => {
      const height = rise + site.tilt * MathUtils.clamp(across / HALF_SPAN, -1, 1);
      const center = new Vector3(across, height, 3).applyQuaternion(site.frame).add(site.origin);
      return world.overlaps({ type: 'sphere', center, radius: 14 });
    };
    const trees = (ankle: Vector3): number =>
      Math.max(...[0, 0.15, 0.3, 0.5].map((share) => this.survey.treesAt(ankle.clone().lerp(eye, share))));
    const hidden = ankles.reduce((sum, ankle) => sum + (isHidden(ankle) ? 1 : trees(ankle)), 0);
    return 2.5 * hidden + (core.some(touches) ? 12 : 0);
  }

  /** One should neither touch the other, nor stand in line with a leg of it. */
  private crowding({ ankles: [own] }: Candidate, { site, ankles }: Candidate): number {
    const toward = (point: Vec3): Vector3 => new Vector3().subVectors(point, this.start.eye);
    if ([site.origin, ...ankles].some((point) => own.distanceTo(point) < APART)) return Infinity;
    const spread = toward(ankles[0]).angleTo(toward(ankles[1])) / 2;
    return toward(own).angleTo(toward(site.origin)) < spread + 0.17 ? 2 : 0;
  }
}

export interface Sites {
  /** Either is missing where there is no ground for it. */
  arch?: Site;
  tower?: Site;
  /** The start, turned by the least that brings both into view. */
  view: Pose;
}

export function findSites(world: World, land: Land, start: Pose): Sites {
  const search = new Search(world, land, start);
  const arch = search.find(ARCH);
  const tower = search.find(TOWER, arch);
  let turn = 0;
  if (tower) turn = MathUtils.clamp(turn, tower.bearing - TOWER.aside, tower.bearing + TOWER.aside);
  if (arch) turn = MathUtils.clamp(turn, arch.bearing - ARCH.aside, arch.bearing + ARCH.aside);
  return { arch: arch?.site, tower: tower?.site, view: { ...start, yaw: start.yaw + turn } };
}
