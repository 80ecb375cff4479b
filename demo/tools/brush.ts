import type { Hit, Ray } from 'karst';
import { MathUtils } from 'three/webgpu';
import { type Act, BROKEN_PIECES } from '../worksite/act.js';
import { aimAt, REACH, type Target } from '../worksite/worksite.js';
import { createPreview } from './preview.js';
import { type Action, RUBBLE_TOOL, TOOLS, type Toolkit } from './tools.js';

/** Metres. */
const RADIUS = { least: 1, first: 3, most: 32 };
const BLAST_RADIUS = { least: 2, first: 10, most: 24 };
const RUBBLE_RADIUS = { least: 1, first: 5, most: 24 };
const GROWTH_PER_NOTCH = 1.2;
/** Seconds that a button is held before it acts again, and between its later dabs. */
const REPEAT = { first: 0.3, later: 0.12 };
/** A held build stops this many metres short of the eye, or it would bury the player. */
const HEADROOM = 1.5;

/** From the press of a button to its release. It is one step to undo. */
interface Stroke {
  action: Action;
  first: Hit;
}

/** Applies a tool in a sphere, where the player is looking. */
export class Brush {
  readonly preview = createPreview();
  tool = TOOLS[0];
  /** What it builds and paints with: an index into the world's materials. */
  material = 0;
  private readonly radii = new Map<typeof RADIUS, number>();
  private stroke: Stroke | undefined;
  private dabsUnderWay = 0;
  private secondsToRepeat = 0;

  constructor(
    private readonly site: Toolkit,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** Bombs and the rubble's blasts have sizes of their own. */
  get radius(): number {
    return this.radii.get(this.range) ?? this.range.first;
  }

  resize(notches: number): void {
    const { range } = this;
    this.radii.set(range, MathUtils.clamp(this.radius * GROWTH_PER_NOTCH ** notches, range.least, range.most));
  }

  /** False if there is no ground in reach. */
  press(action: Action, gaze: Ray): boolean {
    const hit = this.aim(gaze, action);
    if (action.launch) return action.launch(this.site, gaze, hit, this.radius);
    this.stroke = undefined;
    this.secondsToRepeat = REPEAT.first;
    if (hit) this.dab(action, gaze, hit);
    return hit !== null;
  }

  /** `gaze` is null while the player is not playing. */
  update(seconds: number, gaze: Ray | null, held: Action | undefined): void {
    const hit = gaze && this.aim(gaze, held ?? this.tool.left);
    this.preview.visible = hit !== null;
    this.secondsToRepeat -= seconds;
    if (!hit) return;
    this.preview.position.copy(hit.point);
    this.preview.scale.setScalar(this.radius);

    // Waiting for the last dab keeps a slow machine from digging on after the button is up.
    if (!held || held.launch || this.secondsToRepeat > 0 || this.dabsUnderWay > 0) return;
    if (held.builds && hit.distance < this.radius + HEADROOM) return;
    this.dab(held, gaze, hit);
    this.secondsToRepeat = REPEAT.later;
  }

  private get range(): typeof RADIUS {
    if (this.tool === RUBBLE_TOOL) return RUBBLE_RADIUS;
    return this.tool.left.launch ? BLAST_RADIUS : RADIUS;
  }

  private aim(gaze: Ray, { cut, launch }: Action): Target | null {
    const { world, crumbler } = this.site;
    const rubble = launch ? crumbler.sighted : null;
    if (cut || launch) return aimAt(this.site, gaze, rubble?.distance ?? REACH) ?? rubble;
    return world.raycast(gaze, { maxDistance: REACH });
  }

  private dab(action: Action, gaze: Ray, hit: Target): void {
    const { apply, cut } = action;
    if (!apply) {
      this.material = hit.material;
      return;
    }
    if (this.stroke?.action !== action) this.stroke = { action, first: hit };
    const { stroke, radius, material } = this;
    const { world, land, history, pieces } = this.site;
    const work = async (act: Act): Promise<void> => {
      const destruction = cut && (await pieces.ready());
      const dab = { land, gaze, radius, material, detach: Boolean(destruction), first: stroke.first, hit };
      const { piece } = hit;
      const digging = piece && cut && destruction?.dig({ type: 'dig', shape: cut(dab) });
      const [dug] = await Promise.all([digging, apply(world, dab, act.options).then((result) => act.record(result))]);
      if (!piece || !dug) return;
      history.recordFromPiece(dug.removed, piece.home);
      act.lasting = BROKEN_PIECES;
    };
    this.dabsUnderWay++;
    history
      .perform(action.name, work, stroke)
      .catch(this.onError)
      .finally(() => this.dabsUnderWay--);
  }
}
