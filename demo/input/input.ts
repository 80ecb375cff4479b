// Turns keyboard, mouse and touch events into steering and actions.
import type { Steering } from '../player/movement.js';
import { freePointer } from '../ui/dom.js';
import { listenToButtons } from './buttons.js';
import { TouchControls } from './touch.js';

export interface KeyPress {
  shiftKey: boolean;
}

/** Actions by `KeyboardEvent.code`, so that keys keep their places on any layout. */
type KeyActions = Record<string, (press: KeyPress) => void>;

export interface KeyBindings {
  once: KeyActions;
  /** Actions that repeat while their key is held. */
  repeating: KeyActions;
}

export interface InputHandlers {
  keys: KeyBindings;
  /** Actions with Ctrl or Cmd. They go by the key's letter, as in every other program. */
  shortcuts: KeyActions;
  look(rightPixels: number, downPixels: number): void;
  press(button: number): void;
  /** Positive when the wheel turns away from the player. */
  scroll(notches: number): void;
  lockChange(locked: boolean): void;
}

const PIXELS_PER_NOTCH = 100;

/** The keyboard, the mouse and touch. A click on the canvas locks the pointer; until then only the wheel acts there. */
export class Input {
  /** While set, no key or button acts. */
  isSuspended = false;
  private readonly keys = new Set<string>();
  private readonly buttons = new Set<number>();
  private readonly touch: TouchControls;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly handlers: InputHandlers,
  ) {
    this.listenToKeys();
    this.listenToMouse();
    listenToButtons((code, shiftKey) => this.act(code, { shiftKey }));
    this.touch = new TouchControls(canvas, {
      look: handlers.look,
      holdButton: (button, isDown) => (isDown ? this.pressButton(button) : this.buttons.delete(button)),
      holdKey: (code, isDown) => (isDown ? this.pressKey(code, { shiftKey: false }) : this.keys.delete(code)),
    });
    // No release arrives for what was held when the focus left.
    addEventListener('blur', () => {
      this.keys.clear();
      this.buttons.clear();
    });
  }

  private get locked(): boolean {
    return document.pointerLockElement === this.canvas;
  }

  /** Whether the buttons would use the tool. */
  get isPlaying(): boolean {
    return this.locked || this.touch.isActive;
  }

  get steering(): Steering {
    const { keys, touch } = this;
    const axis = (plus: string, minus: string): number => Number(keys.has(plus)) - Number(keys.has(minus));
    return {
      right: axis('KeyD', 'KeyA') + touch.stick.right,
      forward: axis('KeyW', 'KeyS') + touch.stick.forward,
      rise: axis('Space', 'KeyC'),
      sprint: keys.has('ShiftLeft') || keys.has('ShiftRight') || touch.stick.sprint,
    };
  }

  /** The mouse button that was pressed last, of those still down. */
  get heldButton(): number | undefined {
    return [...this.buttons].at(-1);
  }

  /** Treats the mouse buttons as up, until they are pressed again. */
  forgetButtons(): void {
    this.buttons.clear();
  }

  private act(code: string, press: KeyPress, isRepeat = false): void {
    if (this.isSuspended) return;
    const { once, repeating } = this.handlers.keys;
    repeating[code]?.(press);
    if (!isRepeat) once[code]?.(press);
  }

  private pressKey(code: string, press: KeyPress, isRepeat = false): void {
    this.keys.add(code);
    this.act(code, press, isRepeat);
  }

  private pressButton(button: number): void {
    if (this.isSuspended) return;
    this.buttons.add(button);
    this.handlers.press(button);
  }

  private listenToKeys(): void {
    const { handlers } = this;
    addEventListener('keydown', (event) => {
      if (this.isSuspended || event.altKey || document.querySelector('dialog[open]')) return;
      if (event.ctrlKey || event.metaKey) {
        const letter = event.key.toLowerCase();
        if (letter in handlers.shortcuts) event.preventDefault();
        handlers.shortcuts[letter]?.(event);
        return;
      }
      // Tab goes to the buttons, and Space then presses the one that has the focus.
      if (event.code === 'Tab') freePointer();
      if (event.code === 'Space' && event.target instanceof HTMLButtonElement) return;
      // Firefox would start a search at a slash.
      if (event.code === 'Slash') event.preventDefault();
      this.pressKey(event.code, event, event.repeat);
    });
    addEventListener('keyup', (event) => this.keys.delete(event.code));
  }

  private listenToMouse(): void {
    const { canvas, handlers } = this;
    canvas.addEventListener('mousedown', (event) => {
      if (this.locked) this.pressButton(event.button);
      // Browsers refuse for a moment after Esc. The invitation to click is then still showing.
      else canvas.requestPointerLock?.()?.catch(() => {});
    });
    addEventListener('mouseup', (event) => this.buttons.delete(event.button));
    canvas.addEventListener('contextmenu', (event) => event.preventDefault());
    canvas.addEventListener('mousemove', (event) => {
      if (this.locked) handlers.look(event.movementX, event.movementY);
    });
    canvas.addEventListener(
      'wheel',
      (event) => {
        // macOS turns the wheel sideways while Shift, the sprint key, is down.
        const delta = event.deltaY || event.deltaX;
        const notches = event.deltaMode === event.DOM_DELTA_PIXEL ? delta / PIXELS_PER_NOTCH : Math.sign(delta);
        handlers.scroll(-notches);
      },
      { passive: true },
    );
    document.addEventListener('pointerlockchange', () => {
      this.buttons.clear();
      handlers.lockChange(this.locked);
    });
  }
}
