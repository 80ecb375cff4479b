// The stick, the drag that looks, and the buttons that act for as long as they are held.
import { element, hasOnlyTouch } from '../ui/dom.js';

/** A finger has less room than a mouse, so it turns the view further. */
const LOOK_GAIN = 2.2;
/** As shares of the stick's radius: where it begins to act, where it is at full speed, and where it sprints. */
const STICK = { dead: 0.12, full: 0.7, sprint: 1.25 };

export interface TouchHandlers {
  look(rightPixels: number, downPixels: number): void;
  /** `holdButton` stands in for a mouse button, and `holdKey` for a key. */
  holdButton(button: number, isDown: boolean): void;
  holdKey(code: string, isDown: boolean): void;
}

interface Gesture {
  start?(event: PointerEvent): void;
  move?(event: PointerEvent, previous: PointerEvent): void;
  end?(): void;
}

/** Follows one finger at a time, from where it lands on the target to wherever it lifts. */
function follow(target: HTMLElement, { start, move, end }: Gesture): void {
  let last: PointerEvent | undefined;
  target.addEventListener('pointerdown', (event) => {
    if (event.pointerType === 'mouse') return;
    // Otherwise the browser would also send mouse events, which lock the pointer.
    event.preventDefault();
    if (last) return;
    last = event;
    target.classList.add('touched');
    start?.(event);
  });
  addEventListener('pointermove', (event) => {
    if (event.pointerId !== last?.pointerId) return;
    move?.(event, last);
    last = event;
  });
  for (const type of ['pointerup', 'pointercancel'] as const) {
    addEventListener(type, (event) => {
      if (event.pointerId !== last?.pointerId) return;
      last = undefined;
      target.classList.remove('touched');
      end?.();
    });
  }
}

/**
 * The touch controls show from the start on a phone, and elsewhere from the first touch until the next mouse click on
 * the view.
 */
export class TouchControls {
  stick = { right: 0, forward: 0, sprint: false };

  constructor(canvas: HTMLCanvasElement, { look, holdButton, holdKey }: TouchHandlers) {
    this.isActive = hasOnlyTouch();
    addEventListener('pointerdown', ({ pointerType, target }) => {
      if (pointerType !== 'mouse') this.isActive = true;
      else if (target === canvas) this.isActive = false;
    });

    const move: Gesture['move'] = (to, from) =>
      look(LOOK_GAIN * (to.clientX - from.clientX), LOOK_GAIN * (to.clientY - from.clientY));
    // The thumb that holds a button can still aim.
    const hold = (id: string, set: (isDown: boolean) => void): void =>
      follow(element(id), { start: () => set(true), move, end: () => set(false) });
    follow(canvas, { move });
    hold('left-action', (isDown) => holdButton(0, isDown));
    hold('right-action', (isDown) => holdButton(2, isDown));
    hold('jump', (isDown) => holdKey('Space', isDown));
    hold('sink', (isDown) => holdKey('KeyC', isDown));

    const stick = element('stick');
    const push = ({ clientX, clientY }: PointerEvent): void => {
      const { left, top, width } = stick.getBoundingClientRect();
      this.pushStick((2 * (clientX - left)) / width - 1, (2 * (clientY - top)) / width - 1);
    };
    follow(stick, { start: push, move: push, end: () => this.pushStick(0, 0) });
  }

  get isActive(): boolean {
    return document.body.classList.contains('touch');
  }

  private set isActive(isActive: boolean) {
    document.body.classList.toggle('touch', isActive);
  }

  /** `x` and `y` are in radii from the stick's middle, to the right and down. */
  private pushStick(x: number, y: number): void {
    const length = Math.hypot(x, y);
    const scale = length < STICK.dead ? 0 : 1 / Math.max(length, STICK.full);
    this.stick = { right: x * scale, forward: -y * scale, sprint: length > STICK.sprint };
    element('knob').style.translate = `${70 * x * scale}% ${70 * y * scale}%`;
    element('knob').classList.toggle('sprinting', this.stick.sprint);
  }
}
