// The figures round the edge of the view, and the state of the buttons there.
import type { Material, Vec3, World } from 'karst';
import type { MovementMode } from '../player/movement.js';
import type { HeldReadings } from '../props/prop-holder.js';
import { create, element, setPressed, setShown, setText, swatch } from '../ui/dom.js';

/** Frame times are averaged over this long, or the figure would be a blur. */
const AVERAGE_SECONDS = 0.25;

const whole = (value: number): string => Math.round(value).toLocaleString('en');

export interface HudReadings {
  triangles: number;
  draws: number;
  meshedOn: World['meshedOn'];
  position: Vec3;
  movementMode: MovementMode;
  isLampOn: boolean;
  materials: readonly Material[];
  /** Cubic metres, by material index. */
  mined: readonly number[];
  held: HeldReadings | null;
}

export class Hud {
  private frames = 0;
  private seconds = 0;
  private mined: readonly number[] = [];

  constructor(rendererName: string) {
    setText('renderer', rendererName);
  }

  toggle(): void {
    element('hud').toggleAttribute('hidden');
  }

  showProgress({ done, total }: { done: number; total: number }): void {
    setShown('loading', done < total);
    element<HTMLProgressElement>('progress').value = total > 0 ? done / total : 1;
  }

  update(frameSeconds: number, readings: HudReadings): void {
    const { position, movementMode } = readings;
    setText('triangles', whole(readings.triangles));
    setText('draws', whole(readings.draws));
    setText('meshed-on', readings.meshedOn.toUpperCase());
    setText('position', [position.x, position.y, position.z].map(Math.round).join(', '));
    setText('gait', movementMode);
    setPressed(element('fly'), movementMode === 'flying');
    setPressed(element('lamp'), readings.isLampOn);
    element('sink').classList.toggle('idle', movementMode === 'walking');
    this.showMined(readings);
    this.showHeld(readings.held);

    this.frames++;
    this.seconds += frameSeconds;
    if (this.seconds < AVERAGE_SECONDS) return;
    setText('frame-time', `${((1000 * this.seconds) / this.frames).toFixed(1)} ms`);
    this.frames = 0;
    this.seconds = 0;
  }

  private showMined({ materials, mined }: HudReadings): void {
    if (mined === this.mined) return;
    this.mined = mined;
    const rows = materials.flatMap(({ name, color }, i) =>
      mined[i] < 0.5 ? [] : [create('dt', {}, swatch(color), name), create('dd', {}, `${whole(mined[i])} m³`)],
    );
    element('mined-list').replaceChildren(...rows);
    setShown('mined', rows.length > 0);
  }

  private showHeld(held: HeldReadings | null): void {
    setShown('held', held !== null);
    if (!held) return;
    const { size, carving, cut } = held;
    setText('held-title', `${carving ? 'Carve' : 'Stamp'}, ${size.toFixed(0)} m long`);
    setPressed(element('carve'), carving);
    setPressed(element('voxels'), cut !== null);
    setShown('legend', cut !== null);
    if (!cut) return;
    setText('layer', `${cut.layer} of ${cut.layers}`);
    setText('surface-voxels', whole(cut.surface));
    setText('inner-voxels', whole(cut.inner));
  }
}
