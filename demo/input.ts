export interface InputHandlers {
  /** By `KeyboardEvent.code`, so that keys keep their places on any layout. */
  keys: Record<string, () => void>;
  look(rightPixels: number, downPixels: number): void;
  press(button: number): void;
  /** Positive when the wheel turns away from the player. */
  scroll(notches: number): void;
  drop(file: File): void;
  lockChange(locked: boolean): void;
}

const PIXELS_PER_NOTCH = 100;

/** The keyboard, the mouse and dropped files. A click on the canvas locks the pointer; until then the mouse is idle. */
export class Input {
  private readonly keys = new Set<string>();
  private readonly buttons = new Set<number>();

  constructor(
    private readonly canvas: HTMLCanvasElement,
    handlers: InputHandlers,
  ) {
    this.listenToKeys(handlers);
    this.listenToMouse(handlers);
    addEventListener('dragover', (event) => event.preventDefault());
    addEventListener('drop', (event) => {
      event.preventDefault();
      const file = event.dataTransfer?.files[0];
      if (file) handlers.drop(file);
    });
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

  isDown(code: string): boolean {
    return this.keys.has(code);
  }

  private listenToKeys(handlers: InputHandlers): void {
    addEventListener('keydown', (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      this.keys.add(event.code);
      if (!event.repeat) handlers.keys[event.code]?.();
    });
    addEventListener('keyup', (event) => this.keys.delete(event.code));
  }

  private listenToMouse(handlers: InputHandlers): void {
    const { canvas } = this;
    canvas.addEventListener('mousedown', (event) => {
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
        if (this.locked) handlers.scroll(-notches);
      },
      { passive: true },
    );
    document.addEventListener('pointerlockchange', () => {
      this.buttons.clear();
      handlers.lockChange(this.locked);
    });
  }
}
