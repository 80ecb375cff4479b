// All text goes in by textContent: file names and URL values must never become markup.
import type { Vec3 } from 'karst';

const NOTICE_MS = { info: 3000, error: 12_000 };
/** Frame times are averaged over this long, or the figure would be a blur. */
const AVERAGE_SECONDS = 0.25;

const element = (id: string): HTMLElement => document.getElementById(id) as HTMLElement;

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Covers the page: the demo cannot go on. */
export function showFailure(error: unknown): void {
  element('failure').textContent = messageOf(error);
  element('failure').hidden = false;
  document.exitPointerLock?.();
}

export interface Readings {
  triangles: number;
  position: Vec3;
  flying: boolean;
  brushRadius: number;
  prop: string;
}

export class Hud {
  private noticeTimer: ReturnType<typeof setTimeout> | undefined;
  private frames = 0;
  private seconds = 0;

  constructor(rendererName: string) {
    element('renderer').textContent = rendererName;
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

  /** A 'busy' notice stays until the next one. */
  notify(text: string, kind: 'info' | 'busy' | 'error' = 'info'): void {
    const notice = element('notice');
    notice.textContent = text;
    notice.classList.toggle('error', kind === 'error');
    notice.hidden = false;
    clearTimeout(this.noticeTimer);
    if (kind !== 'busy') this.noticeTimer = setTimeout(() => notice.toggleAttribute('hidden', true), NOTICE_MS[kind]);
  }

  update(frameSeconds: number, { triangles, position, flying, brushRadius, prop }: Readings): void {
    element('triangles').textContent = triangles.toLocaleString('en');
    const place = [position.x, position.y, position.z].map(Math.round).join(', ');
    element('position').textContent = flying ? `${place} (flying)` : place;
    element('brush').textContent = `${brushRadius.toFixed(1)} m`;
    element('prop').textContent = prop;

    this.frames++;
    this.seconds += frameSeconds;
    if (this.seconds < AVERAGE_SECONDS) return;
    element('frame-time').textContent = `${((1000 * this.seconds) / this.frames).toFixed(1)} ms`;
    this.frames = 0;
    this.seconds = 0;
  }
}
