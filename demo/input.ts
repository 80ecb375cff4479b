/** By `KeyboardEvent.code`, so that keys keep their places on any layout. */
type KeyActions = Record<string, (event: KeyboardEvent) => void>;

export interface KeyBindings {
  once: KeyActions;
  /** These act again while their key is held. */
  repeating: KeyActions;
}

export interface InputHandlers {
  keys: KeyBindings;
  /** With Ctrl or Cmd. These go by their letter, as in every other program. */
  shortcuts: KeyActions;
  look(rightPixels: number, downPixels: number): void;
  press(button: number): void;
  /** Positive when the wheel turns away from the player. */
  scroll(notches: number): void;
  lockChange(locked: boolean): void;
}

const PIXELS_PER_NOTCH = 100;

/** The keyboard and the mouse. A click on the canvas locks the pointer; until then only the wheel acts. */
export class Input {
  /** While set, no key or button acts. */
  isSuspended = false;
  private readonly keys = new Set<string>();
  private readonly buttons = new Set<number>();

  constructor(
    private readonly canvas: HTMLCanvasElement,
    handlers: InputHandlers,
  ) {
    this.listenToKeys(handlers);
    this.listenToMouse(handlers);
    // No release arrives for what was held when the focus left.
    addEventListener('blur', () => {
      this.keys.clear();
      this.buttons.clear();
    });
  }

  get locked(): boolean {
    return document.pointerLockElement === this.canvas;
  }

  /** The mouse button that was pressed last, of those still down. */
  get heldButton(): number | undefined {
    return [...this.buttons].at(-1);
  }

  /** Treats the mouse buttons as up, until they are pressed again. */
  forgetButtons(): void {
    this.buttons.clear();
  }

  isDown(code: string): boolean {
    return this.keys.has(code);
  }

  private listenToKeys(handlers: InputHandlers): void {
    addEventListener('keydown', (event) => {
      if (this.isSuspended || event.altKey || document.querySelector('dialog[open]')) return;
      if (event.ctrlKey || event.metaKey) {
        const letter = event.key.toLowerCase();
        if (letter in handlers.shortcuts) event.preventDefault();
        handlers.shortcuts[letter]?.(event);
        return;
      }
      this.keys.add(event.code);
      handlers.keys.repeating[event.code]?.(event);
      if (!event.repeat) handlers.keys.once[event.code]?.(event);
    });
    addEventListener('keyup', (event) => this.keys.delete(event.code));
  }

  private listenToMouse(handlers: InputHandlers): void {
    const { canvas } = this;
    canvas.addEventListener('mousedown', (event) => {
      if (this.isSuspended) return;
      if (this.locked) {
        this.buttons.add(event.button);
        handlers.press(event.button);
      } else {
        // Browsers refuse for a moment after Esc. The invitation to click is then still showing.
        canvas.requestPointerLock()?.catch(() => {});
      }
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
