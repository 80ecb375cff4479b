import type { Hit, Ray, World } from 'karst';
import { normalView, positionViewDirection } from 'three/tsl';
import { DoubleSide, MathUtils, Mesh, MeshBasicNodeMaterial, SphereGeometry } from 'three/webgpu';

/** Metres. */
export const REACH = 200;
const RADIUS = { least: 1, first: 3, most: 32 };
const GROWTH_PER_NOTCH = 1.2;
/** Seconds that a button is held before it acts again, and between its later strokes. */
const REPEAT = { first: 0.3, later: 0.12 };
/** A held build stops this many metres short of the eye, or it would bury the player. */
const HEADROOM = 1.5;

export type Stroke = 'dig' | 'build';

function createPreview(): Mesh {
  const material = new MeshBasicNodeMaterial({ color: 0xffe9b0, transparent: true, depthWrite: false, fog: false });
  material.side = DoubleSide;
  material.forceSinglePass = true;
  // Clear in the middle and bright at the rim, like a bubble, so that it hides nothing.
  material.opacityNode = normalView.dot(positionViewDirection).abs().oneMinus().saturate().pow(3).mul(0.5).add(0.05);
  return new Mesh(new SphereGeometry(1, 48, 24), material);
}

/** Digs and builds with a sphere, where the player is looking. */
export class Brush {
  radius = RADIUS.first;
  readonly preview = createPreview();
  private strokesUnderWay = 0;
  private secondsToRepeat = 0;

  constructor(
    private readonly world: World,
    private readonly onError: (error: unknown) => void,
  ) {}

  resize(notches: number): void {
    this.radius = MathUtils.clamp(this.radius * GROWTH_PER_NOTCH ** notches, RADIUS.least, RADIUS.most);
  }

  aim(gaze: Ray): Hit | null {
    return this.world.raycast(gaze, { maxDistance: REACH });
  }

  press(stroke: Stroke, gaze: Ray): void {
    this.apply(stroke, gaze);
    this.secondsToRepeat = REPEAT.first;
  }

  /** `gaze` is null while the player is not playing. */
  update(seconds: number, gaze: Ray | null, held: Stroke | undefined): void {
    const hit = gaze && this.aim(gaze);
    this.preview.visible = hit !== null;
    this.secondsToRepeat -= seconds;
    if (!hit) return;
    this.preview.position.copy(hit.point);
    this.preview.scale.setScalar(this.radius);

    // Waiting for the last stroke keeps a slow machine from digging on after the button is up.
    if (!held || this.secondsToRepeat > 0 || this.strokesUnderWay > 0) return;
    if (held === 'build' && hit.distance < this.radius + HEADROOM) return;
    this.apply(held, gaze);
    this.secondsToRepeat = REPEAT.later;
  }

  private apply(type: Stroke, gaze: Ray): void {
    const { radius } = this;
    this.strokesUnderWay++;
    this.world
      .editAlongRay(gaze, { type, radius, reach: REACH, blend: radius / 5 })
      .catch(this.onError)
      .finally(() => this.strokesUnderWay--);
  }
}
