// All text goes in by textContent: file names and URL values must never become markup.
import type { Vec3 } from 'karst';

const NOTICE_MS = { info: 3000, warning: 12_000, error: 12_000 };
/** Frame times are averaged over this long, or the figure would be a blur. */
const AVERAGE_SECONDS = 0.25;

/** In a smaller window the controls start folded. style.css has the same figures. */
const ROOMY = '(min-width: 860px) and (min-height: 500px)';

export const element = (id: string): HTMLElement => document.getElementById(id) as HTMLElement;

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Covers the page: the demo cannot go on. */
export function showFailure(error: unknown): void {
  element('failure').textContent = messageOf(error);
  element('failure').hidden = false;
  document.exitPointerLock?.();
}

export interface HeldReadings {
  size: number;
  carving: boolean;
  /** Of the cutaway, if it is on show: the layer that is laid open, and its voxels. */
  cut: { layer: number; layers: number; surface: number; inner: number } | null;
}

export interface Readings {
  triangles: number;
  position: Vec3;
  flying: boolean;
  tool: string;
  brushRadius: number;
  prop: string;
  held: HeldReadings | null;
}

export class Hud {
  private noticeTimer: ReturnType<typeof setTimeout> | undefined;
  private frames = 0;
  private seconds = 0;

  constructor(rendererName: string) {
    element('renderer').textContent = rendererName;
    const roomy = matchMedia(ROOMY);
    const fold = (): boolean => element('controls').toggleAttribute('open', roomy.matches);
    roomy.addEventListener('change', fold);
    fold();
    // A clicked button that kept the focus would be pressed again by Space, the jump key.
    element('overlay').addEventListener('mousedown', (event) => event.preventDefault());
  }

  toggleControls(): void {
    element('controls').toggleAttribute('open');
  }

  toggle(): void {
    element('hud').hidden = !element('hud').hidden;
  }

  showPlaying(playing: boolean): void {
    element('invitation').hidden = playing;
  }

  showProgress({ done, total }: { done: number; total: number }): void {
    element('loading').hidden = done >= total;
    (element('progress') as HTMLProgressElement).value = total > 0 ? done / total : 1;
  }

  /** A problem stays on show for as long as it lasts, even with the HUD hidden. */
  showSaving(hasUnsavedEdits: boolean, problem: string | null): void {
    element('saving').textContent = problem ? 'Not saved' : hasUnsavedEdits ? 'Saving…' : 'Saved';
    element('unsaved').hidden = !problem;
    const text = problem ? `This world is not being saved, but you can export it. ${problem}` : '';
    // A screen reader would say it again at every edit.
    if (element('unsaved').textContent !== text) element('unsaved').textContent = text;
  }

  /** Whether the player agrees to lose some work. Esc and Enter both say no. */
  ask(question: string): Promise<boolean> {
    const dialog = element('question') as HTMLDialogElement;
    element('question-text').textContent = question;
    document.exitPointerLock();
    dialog.returnValue = '';
    dialog.showModal();
    return new Promise((resolve) => {
      dialog.onclose = () => resolve(dialog.returnValue === 'yes');
    });
  }

  /** Shows the progress bar of a model. Without a fraction it only shows that work is going on. */
  showTask(text: string, fraction?: number): void {
    if (element('task').hidden) element('notice').hidden = true;
    element('task').hidden = false;
    element('task-name').textContent = text;
    if (fraction === undefined) element('task-progress').removeAttribute('value');
    else (element('task-progress') as HTMLProgressElement).value = fraction;
  }

  hideTask(): void {
    element('task').hidden = true;
  }

  /** A 'busy' notice stays until the next one. */
  notify(text: string, kind: 'info' | 'busy' | 'warning' | 'error' = 'info'): void {
    const notice = element('notice');
    notice.textContent = text;
    notice.dataset.kind = kind;
    notice.hidden = false;
    clearTimeout(this.noticeTimer);
    if (kind !== 'busy') this.noticeTimer = setTimeout(() => notice.toggleAttribute('hidden', true), NOTICE_MS[kind]);
  }

  update(frameSeconds: number, { triangles, position, flying, tool, brushRadius, prop, held }: Readings): void {
    element('triangles').textContent = triangles.toLocaleString('en');
    const place = [position.x, position.y, position.z].map(Math.round).join(', ');
    element('position').textContent = flying ? `${place} (flying)` : place;
    element('brush').textContent = `${tool}, ${brushRadius.toFixed(1)} m`;
    element('prop').textContent = prop;
    this.showHeld(held);

    this.frames++;
    this.seconds += frameSeconds;
    if (this.seconds < AVERAGE_SECONDS) return;
    element('frame-time').textContent = `${((1000 * this.seconds) / this.frames).toFixed(1)} ms`;
    this.frames = 0;
    this.seconds = 0;
  }

  private showHeld(held: HeldReadings | null): void {
    element('held').hidden = !held;
    if (!held) return;
    const { size, carving, cut } = held;
    element('held-title').textContent = `${carving ? 'Carve' : 'Stamp'}, ${size.toFixed(0)} m long`;
    element('legend').hidden = !cut;
    if (!cut) return;
    element('layer').textContent = `${cut.layer} of ${cut.layers}`;
    element('surface-voxels').textContent = cut.surface.toLocaleString('en');
    element('inner-voxels').textContent = cut.inner.toLocaleString('en');
  }
}
